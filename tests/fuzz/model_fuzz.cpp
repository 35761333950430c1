#include <limits>

#include "explanation/explain.h"
#include "fuzz.h"
#include "model/model_file.h"
#include "model/notes_without_cells.h"
#include "model/safetensors.h"
#include "recipes.h"
#include "training/from/starting_point.h"
#include "training/run.h"

namespace netling::fuzz {
namespace {

/// Taken in mid-training. Only the model has intervals and an overview.
struct Files {
  std::string checkpoint;
  std::string model;
  std::string going_on;  ///< A checkpoint of a run from that model.
};

/// For each sample.
const std::vector<Files>& working_files() {
  static const std::vector<Files> all = [] {
    std::vector<Files> files;
    for (const Sample& sample : samples()) {
      Run run(sample.data, sample.recipe);
      run.advance(1);
      const Model model = run.model();
      Run next(sample.data, Json::object(), {.from = starting_point(model)});
      files.push_back({run.checkpoint(), model.save(), next.checkpoint()});
    }
    return files;
  }();
  return all;
}

void edit_tensor(FuzzedDataProvider& script, std::vector<Tensor>& tensors) {
  Tensor& tensor = pick(script, tensors);
  switch (script.ConsumeIntegralInRange(0, 3)) {
    case 0:
      tensors.erase(tensors.begin() + (&tensor - tensors.data()));
      break;
    case 1:
      tensor.shape = {script.ConsumeIntegralInRange(0, 40)};
      tensor.values.resize(tensor.shape[0]);
      break;
    case 2:
      std::swap(tensor.name, pick(script, tensors).name);
      break;
    default:
      if (tensor.values.empty()) break;
      pick(script, tensor.values) =
          script.PickValueInArray({-1.0F, 3e38F, 1e9F, std::numeric_limits<float>::quiet_NaN()});
  }
}

/// Damage that the checksum would catch is sealed again, so that the checks behind it are reached.
std::string damaged(FuzzedDataProvider& script, std::string bytes) {
  if (script.ConsumeIntegralInRange(0, 3) > 0) {
    ModelFile file = read_model_file(bytes);
    edit_json(script, file.parts);
    if (script.ConsumeBool()) edit_tensor(script, file.tensors);
    return write_model_file(std::move(file));
  }
  while (script.remaining_bytes() > 0 && !bytes.empty()) {
    const auto at = script.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1);
    const std::size_t removed = script.PickValueInArray<std::size_t>({0, 1, 1, 1, 4, bytes.size()});
    bytes.replace(at, removed, script.ConsumeBytesAsString(removed % 5));
  }
  return bytes;
}

/// A header up to its first line break, and the tensors' bytes. Writing the header's length here
/// lets mutations grow and shrink it.
void use_safetensors(std::string_view input) {
  const std::uint64_t length = input.find('\n') + 1;
  const std::string bytes =
      std::string(reinterpret_cast<const char*>(&length), sizeof length).append(input);
  const std::string written = write_safetensors(read_safetensors(bytes));
  require(write_safetensors(read_safetensors(written)) == written, "tensors are read back alike");
  (void)Model::load(bytes);
}

}  // namespace

/// An input that starts with a brace is a file's own bytes, and any other a script of damage to a
/// working file.
void try_input(std::string_view input) {
  if (input.starts_with('{')) {
    use_safetensors(input);
    return;
  }
  FuzzedDataProvider script(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  const auto which = script.ConsumeIntegralInRange<std::size_t>(0, samples().size() - 1);
  const bool resumes = script.ConsumeBool();
  const Dataset& data = samples()[which].data;
  const Files& files = working_files()[which];
  const bool goes_on = script.ConsumeBool();
  const std::string& checkpoint = goes_on ? files.going_on : files.checkpoint;
  const std::string bytes = damaged(script, resumes ? checkpoint : files.model);
  if (resumes) {
    Run run = Run::resume(data, bytes);
    run.advance(3);
    (void)Json{run.progress(), run.report()}.dump();
    return;
  }
  Model model = Model::load(bytes);
  if (goes_on) {
    Run run(data, Json::object(), {.from = starting_point(model)});
    run.advance(3);
    (void)run.report().dump();
    return;
  }
  (void)Json{model.signature(), model.summary()}.dump();
  (void)answers_of(model, data);
  (void)model.save();
  (void)notes_without_cells(model);
  if (model.extras().intervals) (void)model.intervals(data, model.predict(data), 0.5);
  Explainer explainer(model, data);
  explainer.step();
  explainer.step();
}

}  // namespace netling::fuzz
