#include <bit>

#include "common/error.h"
#include "model/model_file.h"
#include "model/recipe.h"
#include "training/run_state.h"

namespace netling {
namespace {

/// A checkpoint's recipe with the `stated` settings laid over it, except for the live ones.
Json overlay(Json stored, const Json& stated) {
  const Json rate = stored["optimizer"]["learningRate"];
  for (auto entry = stated.begin(); entry != stated.end(); ++entry) {
    if (!is_live(entry.key()) && entry.key() != "earlierSettings") stored[entry.key()] = *entry;
  }
  stored["optimizer"]["learningRate"] = rate;
  return stored;
}

/// A hash of which rows train and of a sample of them, to notice a resumption on other data.
std::uint32_t fingerprint(const Examples& examples, const std::vector<Row>& train,
                          const std::vector<Row>& sample) {
  std::uint32_t hash = 0;
  const auto add = [&](std::uint32_t bits) { hash = (std::rotl(hash, 5) ^ bits) * 0x9E3779B1U; };
  for (const Row row : train) {
    add(row);
    if (!examples.classes.empty()) add(examples.classes[row]);
  }
  // Rounded, because another build may encode a value differently in its last bit.
  const auto add_number = [&](float number) {
    add((std::bit_cast<std::uint32_t>(number) + 0x8000) >> 16);
  };
  const auto add_rows = [&](auto numbers) {
    const std::size_t width = numbers.size() / examples.count;
    for (const Row row : sample)
      std::ranges::for_each(numbers.subspan(row * width, width), add_number);
  };
  std::vector<float> inputs(examples.shape.size());
  for (const Row row : examples.values.empty() ? std::span<const Row>() : sample) {
    examples.unpack(row, inputs.data());
    std::ranges::for_each(inputs, add_number);
  }
  add_rows(examples.bytes);
  add_rows(examples.targets);
  return hash;
}

}  // namespace

std::string Run::checkpoint() {
  State& run = *state_;
  run.diverge_if_overflowed();
  Json current_report = report();
  ModelFile file = run.model.to_file();
  file.parts["report"] = std::move(current_report);

  const Position& position = run.trainer->position();
  Json& training = file.parts["training"];
  training["data"] = fingerprint(run.examples, run.setup.split.train, run.probe);
  training["step"] = position.step;
  training["epoch"] = position.epoch;
  training["row"] = position.row;
  training["examples"] = position.examples;
  training["done"] = run.course.done;
  training["temperature"] = run.course.temperature;
  training["advice"] = run.course.advice;
  training["edited"] = run.course.edited;
  training["unrecorded"] = run.course.unrecorded;
  training["measuredAt"] = run.course.measured_at;
  training["history"] = run.course.history.to_json();
  for (Tensor& tensor : run.trainer->state()) file.tensors.push_back(std::move(tensor));
  if (run.course.stopping) run.course.stopping->save(file);
  return write_model_file(std::move(file));
}

Run Run::resume(const Dataset& data, std::string_view checkpoint, const Json& recipe,
                const RunOptions& options) {
  const ModelFile file = read_model_file(checkpoint);
  if (!file.parts.contains("training")) {
    refuse(code::bad_model, {"This model file holds no optimiser state, so training cannot go on "
                             "from it. Resume from a run's checkpoint."});
  }
  Json stored;
  RunOptions as_stored = options;
  read_parts([&] {
    stored = check_stored_recipe(file.parts.at("recipe"));
    as_stored.encoder = Encoder::from_json(file.parts.at("encoder"));
  });
  const Json asked = check_recipe(recipe);
  // Resolving again tells whether a stated shorthand means what the checkpoint holds.
  Run resumed(data, overlay(stored, recipe), as_stored);
  for (auto entry = recipe.begin(); entry != recipe.end(); ++entry) {
    const std::string& key = entry.key();
    if (resumed.recipe().value(key, Json()) == stored[key]) continue;
    refuse(code::bad_recipe,
           {key, ": differs from the checkpoint's. Leave it out to resume, or start a new run."});
  }

  State& run = *resumed.state_;
  run.options.encoder.reset();  // another seed has other rows to fit it on
  read_parts([&] {
    const Json& training = file.parts.at("training");
    const Position position{stored_count(training, "step"), stored_count(training, "epoch"),
                            stored_count(training, "row"), stored_count(training, "examples")};
    if (training.at("data") != fingerprint(run.examples, run.setup.split.train, run.probe) ||
        position.row >= std::ssize(run.setup.split.train)) {
      refuse(code::bad_data, {"The checkpoint was trained on other rows than these. Resume with "
                              "the same data, or start a new run."});
    }
    run.keep_if_healthy();  // the initial weights are the yardstick of health
    run.model.network().load(file.tensors);
    run.trainer->resume(file.tensors, position);
    run.course.done = training.at("done");
    run.course.temperature = training.value("temperature", 1.0);
    run.course.advice = training.at("advice");
    run.course.edited = training.value("edited", false);
    run.course.unrecorded = training.value("unrecorded", false);
    run.course.measured_at = stored_count(training, "measuredAt");
    run.course.history.load(training.at("history"));
    if (run.course.stopping) run.course.stopping->load(file);
  });
  run.find_settings();
  run.keep_if_healthy();
  run.conclude_if_over();
  if (asked.contains("epochs") && asked["epochs"] > stored["epochs"]) {
    Json settings;
    settings["epochs"] = asked["epochs"];
    resumed.set(settings);
  }
  return resumed;
}

}  // namespace netling
