#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "data/data_helpers.h"
#include "data/pictures/collector.h"
#include "run/support.h"

namespace netling::data_test {
namespace {

using PictureBytes = std::vector<std::uint8_t>;

/// As in tests/reference/pictures.py.
PictureBytes block_pattern(Shape shape) {
  PictureBytes bytes;
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      for (int channel = 0; channel < shape.channels; ++channel) {
        const std::array values{0, 255, (31 * x * x + 17 * y * y + 5 * x * y + 90 * channel) % 256};
        bytes.push_back(values.at((3 * y / shape.height + 4 * x / shape.width + channel) % 3));
      }
    }
  }
  return bytes;
}

PictureRows rows_of_picture(const PictureBytes& bytes, Shape shape) {
  const std::size_t line = bytes.size() / shape.height;
  return {{shape.width, shape.height}, shape.channels, [&bytes, line](int first, int count) {
            return std::span(bytes).subspan(first * line, count * line);
          }};
}

/// Copies of one picture, of two classes in turn.
Dataset collected(Frame frame, Shape given, int count) {
  const PictureBytes bytes = block_pattern(given);
  PictureCollector collector(frame, count, false);
  std::vector<std::string> labels;
  for (int place = 0; place < count; ++place) {
    collector.add(place, rows_of_picture(bytes, given));
    labels.emplace_back(place % 2 == 0 ? "a" : "b");
  }
  return std::move(collector).finish(labels, {});
}

PictureBytes encoded_bytes(const Encoder& encoder, const Dataset& data) {
  const Encoded encoded = encoder.encode(data);
  const auto bytes = encoded.examples().bytes.first(encoder.shape().size());
  return {bytes.begin(), bytes.end()};
}

}  // namespace

TEST_CASE("pictures are scaled to the same bytes as in Pillow") {
  for (const Json& stored : Json::parse(run_tests::read_test_file("reference/pictures.json"))) {
    const auto shape_at = [&](const char* key) {
      return Shape::image(stored[key][0], stored[key][1], stored[key][2]);
    };
    const Shape from = shape_at("from");
    const Shape to = shape_at("shape");
    PictureBytes scaled(to.size());
    scale_picture(block_pattern(from), from, scaled, to,
                  fit_named(stored["fit"].get<std::string>()));
    std::string hex;
    for (const std::uint8_t byte : scaled) {
      constexpr std::string_view digits = "0123456789abcdef";
      (hex += digits[byte / 16]) += digits[byte % 16];
    }
    INFO(stored["from"].dump(), stored["fit"].dump());
    CHECK(hex == stored["bytes"].get<std::string>());
  }
}

TEST_CASE("the frame suits the pictures' sizes and their number") {
  const auto kept = [](const std::vector<PictureSize>& sizes, std::size_t count = 100,
                       Fit fit = Fit::crop) {
    const Shape shape = choose_frame(sizes, count, fit).shape;
    return std::array{shape.width, shape.height};
  };
  const std::vector<PictureSize> photos{{4000, 3000}, {3000, 4000}};
  CHECK(kept(photos, 5000) == std::array{224, 224});
  CHECK(kept(photos, 50'000) == std::array{73, 73});
  CHECK(kept(photos, 100, Fit::stretch) == std::array{32, 32});
  CHECK(kept({{28, 28}, {28, 28}}, 1'000'000) == std::array{28, 28});
  CHECK(kept({{100, 60}, {100, 60}}) == std::array{100, 60});
  CHECK(kept({{100, 60}, {80, 90}}) == std::array{80, 80});
  CHECK(kept({{100, 60}, {80, 90}}, 100, Fit::pad) == std::array{100, 100});
  CHECK(kept({{1600, 400}, {1200, 300}}) == std::array{448, 112});
}

TEST_CASE("a collector leaves out empty places, finds grey, and refuses what is too large") {
  const Frame frame{Shape::image(1, 1, 3)};
  PictureCollector collector(frame, 3, true);
  collector.add(2, rows_of_picture({9, 9, 9}, frame.shape));
  collector.add(0, rows_of_picture({0, 0, 0, 0}, Shape::image(1, 1, 4)));
  CHECK(refusal([&] { collector.add(1, {{20'000, 20'000}, 3, {}}); }) ==
        doctest::Contains("over-limit"));
  CHECK(refusal([&] { collector.add(1, rows_of_picture({1, 2}, frame.shape)); }) ==
        doctest::Contains("do not fill"));
  const Dataset data = std::move(collector).finish({}, {"clear.png", "dark.png"});
  CHECK(picture_bytes(data, std::array<Row, 2>{0, 1}) == PictureBytes{255, 9});
  CHECK(refusal([] { PictureCollector({Shape::image(224, 224, 3)}, 8000, false); }) ==
        doctest::Contains("over-limit"));
}

TEST_CASE("pictureSize sets what a network reads, and any picture gets there as in training") {
  const Shape photo = Shape::image(90, 120, 3);
  const Dataset data = collected({Shape::image(70, 70, 3)}, photo, 2);
  const auto fitted = [&](const Json& recipe) {
    const Problem problem(data, recipe);
    return problem.fit(problem.split().train);
  };
  CHECK(Problem(data, Json::object()).settings()["pictureSize"] ==
        fitted(Json::object()).shape().width);
  CHECK(fitted({{"base", "small"}}).shape() == Shape::image(70, 70, 3));

  const Encoder encoder = Encoder::from_json(fitted({{"pictureSize", {6, 9}}}).to_json());
  CHECK(encoder.shape() == Shape::image(6, 9, 3));
  const Dataset whole = from_pictures(block_pattern(photo), std::array{90, 120, 3});
  CHECK(encoded_bytes(encoder, whole) == encoded_bytes(encoder, data));

  CHECK(refusal([] {
          Problem(read_table("x,y\n1,a\n2,b"), {{"target", "y"}, {"pictureSize", 8}});
        }) == doctest::Contains("pictureSize: is for pictures"));
}

}  // namespace netling::data_test
