#include "model/model_file.h"

#include "model/safetensors.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

std::string small_model_file() {
  return finished_run(made_up_table(60), with(small_recipe("side"), {{"epochs", 1}}))
      .model()
      .save();
}

std::string load_refusal(const std::string& bytes) {
  return refusal([&] { Model::load(bytes); });
}

TEST_CASE("a model file of version 1 predicts as it did when it was written, and resumes") {
  const std::string bytes = read_test_file("core/formats/fixtures/version-1.safetensors");
  const Json expected = Json::parse(read_test_file("core/formats/fixtures/version-1.json"));
  const Dataset data = read_table(read_test_file("core/formats/fixtures/version-1.csv"));
  Model model = Model::load(bytes);
  CHECK(model.encoder().labels() == std::vector<std::string>{"no", "yes"});
  CHECK(model.decision().threshold == expected["threshold"].get<float>());

  const Predictions predictions = model.predict(data);
  for (std::size_t row = 0; row < 12; ++row) {
    // Builds differ in the last bits of a sum.
    CHECK(predictions.probabilities[2 * row + 1] ==
          doctest::Approx(expected["probabilities"].at(row).get<double>()).epsilon(1e-5));
  }

  Run run = Run::resume(data, bytes);
  CHECK(run.progress()["step"] == 22);
  CHECK(weights_of(run) == weights_of(model));
  run.advance();
  CHECK(run.report()["train"]["loss"] < model.report()["train"]["loss"]);
}

TEST_CASE("a model file cut short anywhere is refused as truncated") {
  const std::string bytes = small_model_file();
  for (std::size_t size = 1; size < bytes.size(); size += size + 200 < bytes.size() ? 97 : 13) {
    CHECK(load_refusal(bytes.substr(0, size)) ==
          doctest::Contains("bad-model: The model file is truncated"));
  }
  CHECK(load_refusal("") == doctest::Contains("empty"));
  CHECK(load_refusal(bytes + "more") == doctest::Contains("corrupt"));
  CHECK(load_refusal(made_up_csv(3)) == doctest::Contains("not a Netling model"));
}

TEST_CASE("a model file with any byte changed is refused") {
  const std::string bytes = small_model_file();
  Random random(5);
  for (int round = 0; round < 120; ++round) {
    std::string changed = bytes;
    // Every other change is among the tensors' descriptions and numbers, at the end.
    const auto span = static_cast<std::uint32_t>(round % 2 == 0 ? bytes.size() : 500);
    char& byte = changed[bytes.size() - 1 - random.below(span)];
    byte = static_cast<char>(byte ^ (1 << random.below(8)));
    CHECK(load_refusal(changed) == doctest::Contains("bad-model"));
  }
}

TEST_CASE("newer, foreign and inconsistent model files are refused by name") {
  const std::string bytes = small_model_file();
  Safetensors stored = read_safetensors(bytes);
  stored.metadata["version"] = "3";
  CHECK(load_refusal(write_safetensors(stored)) ==
        doctest::Contains("newer-version: The model file is of version 3"));
  stored.metadata = {{"format", "pt"}};
  CHECK(load_refusal(write_safetensors(stored)) == doctest::Contains("not a Netling model"));

  const auto altered = [&](const std::function<void(ModelFile&)>& change) {
    ModelFile file = read_model_file(bytes);
    change(file);
    return load_refusal(write_model_file(file));
  };
  CHECK(altered([](ModelFile& file) { std::swap(file.tensors[0], file.tensors[1]); }) ==
        "accepted");
  CHECK(altered([](ModelFile& file) { file.tensors.pop_back(); }) ==
        doctest::Contains("bad-model"));
  CHECK(altered([](ModelFile& file) { file.tensors[0].values[0] = NAN; }) ==
        doctest::Contains("bad-model"));
  CHECK(altered([](ModelFile& file) { file.parts["recipe"]["layers"][0]["units"] = 1'000'000; }) ==
        doctest::Contains("bad-model"));
  for (const char* part : {"recipe", "encoder", "threshold", "report"}) {
    CAPTURE(part);
    CHECK(altered([&](ModelFile& file) { file.parts.erase(part); }) ==
          doctest::Contains("bad-model"));
    CHECK(altered([&](ModelFile& file) { file.parts[part] = Json::object(); }) ==
          doctest::Contains("bad-model"));
  }
}

TEST_CASE("tensor sizes that overflow or overlap are refused") {
  const auto refused = [](const std::string& header) {
    std::string bytes(8, '\0');
    bytes[0] = static_cast<char>(header.size());
    return refusal([&] { read_safetensors(bytes + header + "four"); });
  };
  const std::string one = R"({"dtype":"F32","shape":[1],"data_offsets":[0,4]})";
  CHECK(refused(R"({"a":)" + one + "}") == "accepted");
  CHECK(refused(R"({"a":)" + one + R"(,"b":)" + one + "}") == doctest::Contains("overlaps"));
  CHECK(refused(R"({"a":{"dtype":"F32","shape":[65536,65536],"data_offsets":[0,0]}})") ==
        doctest::Contains("do not fit"));
  CHECK(refused(R"({"a":{"dtype":"F32","shape":[-1],"data_offsets":[4,0]}})") ==
        doctest::Contains("impossible"));
}

}  // namespace
}  // namespace netling::run_tests
