#include <array>
#include <cmath>

#include "data/data_helpers.h"
#include "support/npy.h"

namespace netling::data_test {
namespace {

using doctest::Contains;
using testing::npy_file;

std::string idx_file(char type, const std::vector<std::uint32_t>& sizes, const std::string& body) {
  std::string file{0, 0, type, static_cast<char>(sizes.size())};
  for (const std::uint32_t size : sizes) {
    for (int shift = 24; shift >= 0; shift -= 8) file += static_cast<char>(size >> shift);
  }
  return file + body;
}

Encoder encoder_for(const Dataset& data) {
  const Problem problem(data, Json::object());
  return problem.fit(problem.split().train);
}

}  // namespace

TEST_CASE("names that do not fit the arrays are passed over") {
  const std::string x = npy_file<double>("<f8", "2, 2", {1, 2, 3, 5});
  const std::string two = npy_file<char32_t>("<U1", "2,", {'a', 'b'});
  const auto second_row = [&](double label, const std::string& names) {
    const std::string y = npy_file<double>("<f8", "2,", {0, label});
    return row_objects(read_arrays(x, y, {names, names}), std::array<Row, 1>{1})[0];
  };
  CHECK(second_row(1, two) == Json::parse(R"({"a":3,"b":5,"label":"b"})"));
  CHECK(second_row(2, two)["label"] == 2);
  CHECK(second_row(0.5, two)["label"] == 0.5);
  for (const std::string& names :
       {npy_file<char32_t>("<U1", "2,", {'a', 'a'}), npy_file<char32_t>("<U1", "1,", {'a'}),
        npy_file<double>("<f8", "2,", {7, 8}), npy_file<char>("|O", "2,", {'?'})}) {
    CHECK(second_row(1, names) == Json::parse(R"({"column1":3,"column2":5,"label":1})"));
  }
}

TEST_CASE("IDX images stay bytes, and their labels become classes") {
  const std::string images = idx_file(8, {3, 2, 2}, "abcdefghijkl");
  for (const std::string& labels :
       {idx_file(8, {3}, "\x0a\x02\x07"), std::string("10\n2\n7\n"), std::string("label\n10\n2\n7"),
        npy_file<std::int64_t>("<i8", "3,", {10, 2, 7})}) {
    const Dataset data = read_arrays(images, labels);
    const Encoder encoder = encoder_for(data);
    CHECK(describe(data)["classes"][2] == Json::parse(R"({"label":"10","count":1,"rows":[0]})"));
    CHECK(encoder.shape() == Shape::image(2, 2, 1));
    CHECK(encoder.labels() == std::vector<std::string>{"2", "7", "10"});
    const Encoded encoded = encoder.encode_with_answers(data);
    CHECK(encoded.classes == std::vector<std::int32_t>{2, 0, 1});
    CHECK(encoded.examples().bytes.data() == data.inputs().bytes.data());
    CHECK(picture_bytes(data, std::vector<Row>{1}) ==
          std::vector<std::uint8_t>{'e', 'f', 'g', 'h'});
  }
}

TEST_CASE("npy is read in every layout") {
  const Json rows = Json::parse(R"([{"column1":1,"column2":-2,"column3":3},
                                    {"column1":4,"column2":5,"column3":6}])");
  CHECK(all_rows(read_arrays(npy_file<float>("<f4", "2, 3", {1, -2, 3, 4, 5, 6}))) == rows);
  CHECK(all_rows(read_arrays(npy_file<double>("<f8", "2, 3", {1, 4, -2, 5, 3, 6}, true))) == rows);
  CHECK(all_rows(read_arrays(npy_file<std::uint16_t>(
            ">i2", "2, 3", {0x0100, 0xfeff, 0x0300, 0x0400, 0x0500, 0x0600}))) == rows);
  CHECK(all_rows(read_arrays(npy_file<std::uint16_t>(
            "<f2", "2, 3", {0x3c00, 0xc000, 0x4200, 0x4400, 0x4500, 0x4600}))) == rows);

  const Dataset planes =
      read_arrays(npy_file<float>("<f4", "1, 2, 1, 5", {0, 1, 2, 3, 4, 50, 51, 52, 53, 54}));
  CHECK(planes.inputs().shape == Shape::image(1, 5, 2));
  CHECK(picture_bytes(planes, std::vector<Row>{0}) ==
        std::vector<std::uint8_t>{0, 50, 1, 51, 2, 52, 3, 53, 4, 54});

  const std::string x = npy_file<float>("<f4", "2,", {1, 2});
  CHECK(
      encoder_for(read_arrays(x, npy_file<char32_t>("<U2", "2,", {U'ü', 0, 'n', 'o'}))).labels() ==
      std::vector<std::string>{"no", "ü"});
  CHECK(all_rows(read_arrays(x, npy_file<float>("<f4", "2, 3", {0, 0, 1, 1, 0, 0})))[0]["label"] ==
        2);
  CHECK(encoder_for(read_arrays(x, npy_file<float>("<f4", "2,", {0.5, 3}))).task() ==
        Task::regression);
}

TEST_CASE("a broken or huge array file is refused before its memory is taken") {
  const auto why = [](const std::string& examples, const std::string& labels = "") {
    return refusal([&] { read_arrays(examples, labels); });
  };
  const std::string images = idx_file(8, {3, 2, 2}, "abcdefghijkl");
  CHECK(why(images.substr(0, 20)) == Contains("cut short"));
  CHECK(why(images.substr(0, 9)) == Contains("header"));
  CHECK(why(idx_file(8, {65536, 65536, 1}, "")) == Contains("over-limit"));
  CHECK(why(npy_file<char>("|u1", "18446744073709551617, 1", {1})) == Contains("over-limit"));
  CHECK(why(idx_file(8, {0, 2, 2}, "")) == Contains("empty"));
  CHECK(why(npy_file<char>("|O", "1,", {1})) == Contains("objects"));
  CHECK(why(npy_file<float>("<f4", "1, 1, 1", {NAN})) == Contains("NaN"));
  CHECK(why(images, idx_file(8, {2}, "ab")) == Contains("3 examples but 2 labels"));
  CHECK(why(idx_file(8, {3}, "abc"), images) == Contains("swapped"));
  CHECK(refusal([&] { encoder_for(read_arrays(images)); }) == Contains("no labels"));
}

TEST_CASE("encoded rows keep their class numbers and need no target") {
  const std::array shape{2};
  const std::vector<float> x{1, 2, 3, 4, 5, 6};
  const Dataset data = from_encoded(x, shape, std::vector<std::int32_t>{3, 0, 3});
  const Encoder encoder = encoder_for(data);
  CHECK(encoder.labels().size() == 4);
  CHECK(encoder.encode_with_answers(data).classes == std::vector<std::int32_t>{3, 0, 3});
  CHECK(std::ranges::equal(encoder.encode(from_encoded(x, shape)).examples().values, x));

  const Encoder several = encoder_for(from_encoded(x, shape, {}, x));
  CHECK(several.task() == Task::regression);
  CHECK(several.targets().size() == 2);
  CHECK(several.unscale(1, 0) == 4);

  CHECK(refusal([&] { (void)encoder.encode(from_encoded(x, std::array{3})); }) == Contains("[2]"));
  CHECK(refusal([&] { from_encoded(x, std::array{4}); }) == Contains("whole number of rows"));
  CHECK(refusal([&] { from_encoded(x, std::array{65536, 65536}); }) == Contains("over-limit"));
  CHECK(refusal([&] { from_pictures({1}, std::array{65536, 65536, 1}); }) ==
        Contains("over-limit"));
  CHECK(refusal([&] { from_encoded({1, NAN}, shape); }) == Contains("Row 1"));
  CHECK(refusal([&] { from_encoded({1, 2}, shape, std::array{2'000'000'000}); }) ==
        Contains("over-limit"));
}

TEST_CASE("pictures are classed by their folders' names") {
  const Dataset data = from_pictures({1, 2, 3}, std::array{1, 1, 1},
                                     std::vector<std::string>{"dogs", "cats", "dogs"});
  CHECK(all_rows(data)[1]["label"] == "cats");
  CHECK(encoder_for(data).labels() ==
        std::vector<std::string>{"dogs", "cats"});  // the rarer is positive
}

}  // namespace netling::data_test
