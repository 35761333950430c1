// The fixtures were written by a build of version 1, with the answers that it gave. Never make
// them again.

#include "model/model_file.h"
#include "model/safetensors.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

std::string old_file(const std::string& name) {
  return read_test_file("core/formats/fixtures/version-1-" + name);
}

Dataset old_data(const std::string& name) {
  if (name == "sales") return read_table(old_file("sales.csv"));
  return read_arrays(old_file(name + ".npy"), old_file("labels.txt"));
}

void check_old_answers(Model& model, const Dataset& data, const std::string& name,
                       const char* key = "answers") {
  const Json expected = Json::parse(old_file("answers.json"))[name][key];
  const Predictions got = model.predict(data);
  REQUIRE(expected.size() == 8);
  for (std::size_t row = 0; row < expected.size(); ++row) {
    const double answer = got.values.empty() ? got.probabilities[2 * row + 1] : got.values[row];
    // Builds differ in the last bits of a sum.
    CHECK(answer == doctest::Approx(expected[row].get<double>()).epsilon(1e-5));
  }
}

TEST_CASE("version 1 models of tables, pictures and arrays answer as before, also saved again") {
  for (const std::string name : {"sales", "pictures", "wide", "counts"}) {
    CAPTURE(name);
    Model model = Model::load(old_file(name + ".safetensors"));
    check_old_answers(model, old_data(name), name);
    const std::string saved = model.save();
    CHECK(read_safetensors_metadata(saved)["version"] == "2");
    Model again = Model::load(saved);
    check_old_answers(again, old_data(name), name);
  }
}

TEST_CASE("version 1 models take encoded rows as they are, and pictures divided by 255") {
  for (const std::string name : {"pictures", "wide"}) {
    CAPTURE(name);
    Model model = Model::load(old_file(name + ".safetensors"));
    const Dataset data = old_data(name);
    const std::array shape{data.inputs().shape.size()};
    const std::span<const std::uint8_t> bytes = data.inputs().bytes;
    check_old_answers(model, from_pictures({bytes.begin(), bytes.end()}, shape), name);
    std::vector<float> x;
    for (const std::uint8_t pixel : bytes) x.push_back(static_cast<float>(pixel) / 255);
    check_old_answers(model, from_encoded(x, shape), name);
  }
}

TEST_CASE("version 1 checkpoints resume to the answers that version 1 reached") {
  // Version 1 divided the small counts by 255, which a new fit would not.
  for (const std::string name : {"sales", "counts"}) {
    CAPTURE(name);
    const Dataset data = old_data(name);
    Run run = Run::resume(data, old_file(name + ".safetensors"));
    run.advance(2);
    run = Run::resume(data, run.checkpoint());
    run.advance();
    check_old_answers(run.current(), data, name, "resumed");
  }
}

}  // namespace
}  // namespace netling::run_tests
