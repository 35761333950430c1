#include "run/support.h"
#include "support/npy.h"

namespace netling::run_tests {
namespace {

/// Rows of numbers, which can be given in every form.
struct ArrayRows {
  std::vector<int> shape;
  std::size_t width = 1;
  std::vector<float> x;

  /// Numbers up to `most`, larger in every other place, and there by the row's class.
  ArrayRows(std::vector<int> sizes, std::size_t rows, float most, bool whole, int seed)
      : shape(std::move(sizes)) {
    for (const int size : shape) width *= size;
    Random random(seed);
    for (std::size_t at = 0; at < rows * width; ++at) {
      const float number = random.uniform(0, at % width % 2 == at / width % 2 ? most : 0.6F * most);
      x.push_back(whole ? std::round(number) : number);
    }
  }

  template <class Element = float>
  [[nodiscard]] Dataset file(const char* type = "<f4") const {
    std::string sizes = join({x.size() / width});
    for (const int size : shape) sizes += join({", ", size});
    std::string labels;
    for (std::size_t row = 0; row < x.size() / width; ++row) labels += join({row % 2, "\n"});
    return read_arrays(testing::npy_file(type, sizes, std::vector<Element>(x.begin(), x.end())),
                       labels);
  }

  [[nodiscard]] Dataset lists() const {
    Json rows = Json::array();
    for (std::size_t at = 0; at < x.size(); at += width) {
      rows.push_back(std::vector(&x[at], &x[at] + width));
    }
    return read_table(rows.dump(), {.header = false});
  }

  [[nodiscard]] ArrayRows times(float factor) const {
    ArrayRows other = *this;
    for (float& number : other.x) number *= factor;
    return other;
  }
};

Model array_model(const Dataset& data) {
  return finished_run(data, R"({"layers": [{"type": "dense", "units": 1, "activation": "sigmoid"}],
    "optimizer": {"type": "adam", "learningRate": 0.003}, "batchSize": 8, "epochs": 8})"_recipe)
      .model();
}

void check_same_answers(Model& model, const Dataset& one, const Dataset& other) {
  const std::vector<float> expected = model.predict(one).probabilities;
  const std::vector<float> got = model.predict(other).probabilities;
  for (std::size_t at = 0; at < got.size(); ++at) {
    CHECK(got[at] == doctest::Approx(expected[at]).epsilon(1e-5));  // the inputs are rounded
  }
}

TEST_CASE("bits, small counts and bytes train to the same weights in every element type") {
  for (const float most : {1.0F, 2.0F, 16.0F, 255.0F}) {
    for (const std::vector<int>& shape :
         {std::vector{300}, std::vector{289}, std::vector{12, 12}}) {
      CAPTURE(most);
      const ArrayRows rows(shape, 60, most, true, 1);
      Model bytes = array_model(rows.file<std::uint8_t>(most == 1 ? "|b1" : "|u1"));
      Model floats = array_model(rows.file());
      CHECK(weights_of(bytes) == weights_of(floats));
      CHECK(bytes.encoder().to_json()["divisor"] == (most == 255 ? 255 : 1));
      CHECK(rows.file<std::int64_t>("<i8").inputs().bytes.size() == rows.x.size());
    }
  }
}

TEST_CASE("an array's row gets one answer, whatever rows are beside it and however it is given") {
  Random random(3);
  for (int round = 0; round < 24; ++round) {
    CAPTURE(round);
    const std::vector<int> shape =
        std::array<std::vector<int>, 4>{{{270}, {289}, {5, 6}, {7}}}[round % 4];
    const float most = std::array{1.0F, 12.0F, 255.0F}[round / 4 % 3];
    const bool whole = round < 12;
    Model model = Model::load(array_model(ArrayRows(shape, 24, most, whole, round).file()).save());

    const ArrayRows rows(shape, 3, most, whole, 100 + round);
    const std::vector<float> alone = model.predict(rows.file()).probabilities;
    CHECK(model.predict(rows.lists()).probabilities == alone);
    CHECK(model.predict(from_encoded(rows.x, shape)).probabilities == alone);
    for (const float odd : {0.5F, 17.0F, 200.0F, 1000.0F, -3.0F}) {
      ArrayRows more = rows;
      more.x.resize(4 * rows.width, random.below(2) == 0 ? 0 : odd);
      more.x.back() = odd;
      std::vector<float> beside = model.predict(more.file()).probabilities;
      beside.resize(alone.size());
      CHECK(beside == alone);
    }
  }
}

TEST_CASE("a model of pixels takes them from 0 to 1 and from 0 to 255, whichever it learnt from") {
  const ArrayRows bytes({6, 5}, 24, 255, true, 1);
  const ArrayRows divided = bytes.times(1.0F / 255);
  const Dataset pictures = from_pictures({bytes.x.begin(), bytes.x.end()}, bytes.shape);
  for (const ArrayRows* training : {&bytes, &divided}) {
    Model model = array_model(training->file());
    check_same_answers(model, bytes.file(), divided.file());
    check_same_answers(model, bytes.file(), pictures);
    check_same_answers(model, bytes.file(), from_encoded(divided.x, bytes.shape));
    const ArrayRows stencil({6, 5}, 4, 1, true, 2);
    check_same_answers(model, stencil.times(255).file(), from_encoded(stencil.x, bytes.shape));
  }
}

TEST_CASE("a table without a number for each input is refused by a model of arrays") {
  Model model = array_model(ArrayRows({1, 2}, 24, 255, true, 1).file());
  const auto why = [&](const char* text) {
    return refusal([&] { model.predict(read_table(text)); });
  };
  CHECK(why("a,b,c\n1,2,3") == doctest::Contains("not a table of 3 columns"));
  CHECK(why("a,b\n1,2\n3,") == doctest::Contains("\"b\" has none at line 3"));
}

}  // namespace
}  // namespace netling::run_tests
