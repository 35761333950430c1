#include "training/run.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "training/checkpoint.h"
#include "training/handover.h"
#include "training/inspection.h"
#include "training/landscape.h"
#include "training/reporting.h"
#include "training/signals.h"
#include "training/training.h"

namespace netling {
namespace {

/// The checked recipe that has `settings` as its last values.
Json with_live_settings(Json recipe, const Json& settings) {
  const std::vector<std::string> names{"learningRate", "batchSize", "l1",
                                       "l2",           "epochs",    "threshold"};
  if (!settings.is_object()) refuse(code::bad_argument, {"Settings come as an object."});
  for (auto entry = settings.begin(); entry != settings.end(); ++entry) {
    const std::string& key = entry.key();
    if (std::ranges::find(names, key) == names.end()) {
      refuse_at(code::bad_recipe, {key}, {"cannot change during a run."}, {suggest(key, names)});
    }
    (key == "learningRate" ? recipe["optimizer"] : recipe)[key] = *entry;
  }
  return check_recipe(recipe);
}

}  // namespace

Run::Run(std::unique_ptr<Training> training) : training_(std::move(training)) {}

Run::Run(const Dataset& data, const Json& recipe, const RunOptions& options)
    : Run(std::make_unique<Training>(data, stated_recipe(data, recipe, options), options)) {}

Run Run::resume(const Dataset& data, std::string_view checkpoint, const Json& recipe,
                const RunOptions& options) {
  return Run(resume_checkpoint(data, checkpoint, recipe, options));
}

Run::Run(Run&&) noexcept = default;
Run& Run::operator=(Run&&) noexcept = default;
Run::~Run() = default;

bool Run::advance(std::int64_t steps, double seconds) { return training_->advance(steps, seconds); }

Json Run::trace(std::span<const Row> rows, bool apply) {
  return as_json(training_->trace(rows, apply));
}

void Run::set(const Json& settings) {
  const Recipe changed = read_recipe(with_live_settings(recipe(), settings));
  training_->set(read_live_values(settings), changed);
}

void Run::replay() { training_->replay(); }

void Run::reseed(std::optional<std::int64_t> seed, bool keep_split) {
  training_->choose();
  Json next = recipe();
  next.erase("earlierSettings");
  const std::int64_t last = next["seed"];
  if (keep_split && !next["split"].contains("seed")) next["split"]["seed"] = last;
  next["seed"] = seed.value_or((last + 1) % (std::int64_t{1} << 53));
  RunOptions options = training_->data().options;
  options.encoder.reset();  // another seed has other rows to fit it on
  *this = Run(training_->data().source, next, options);
}

const Json& Run::recipe() const { return training_->recipe_json(); }
Json Run::rows() const { return as_json(training_->data().setup.row_counts()); }
Json Run::progress() const { return as_json(training_->progress()); }
std::string Run::headline() const { return name_of(training_->data().setup.headline()); }

std::vector<HistoryPoint> Run::history() const {
  return std::as_const(*training_).ensemble().history();
}

void Run::refuse_if_diverged() const {
  const std::optional<Divergence>& divergence = std::as_const(*training_).ensemble().divergence();
  if (!divergence) return;
  throw Error(code::diverged, divergence->message, divergence->path.value_or(""),
              divergence->remedy.value_or(""));
}

Outcomes Run::outcomes(Part part, std::size_t limit) {
  return training_->evaluator().outcomes(part, limit);
}

std::vector<float> Run::inputs(Part part, std::span<const Row> rows) const {
  const TrainingData& data = training_->data();
  const Encoded& encoded = data.encoded_of(part);
  if (data.source.kind() != Dataset::Kind::table) {
    refuse(code::bad_argument, {"Only a table has encoded inputs. Other rows enter as they are."});
  }
  for (const Row row : rows) {
    if (row >= encoded.count) refuse(code::bad_argument, {"Row ", row, " is not in the data."});
  }
  return unpack_inputs(encoded, rows);
}

Json Run::scores(Part part, std::optional<float> threshold) {
  return as_json(training_->evaluator().scores(part, threshold));
}

Json Run::curves(Part part, const std::optional<std::string>& label) {
  return as_json(training_->evaluator().curves(part, label));
}

Json Run::calibration(Part part, const std::optional<std::string>& label) {
  return as_json(calibration_of(*training_, part, label));
}

Json Run::statistics(int member) { return as_json(layer_statistics(*training_, member)); }
Json Run::signals(int member) { return as_json(layer_signals(*training_, member)); }
std::vector<float> Run::landscape(const Json& request) {
  return loss_landscape(*training_, request);
}
Json Run::importance() { return as_json(permutation_importance(*training_)); }
Json Run::report() { return as_json(make_report(*training_)); }
std::string Run::checkpoint(bool with_base) { return write_checkpoint(*training_, with_base); }

Model& Run::current() { return training_->model(); }

Model Run::model() {
  Model copy = current().copy();
  Handover(*training_).give_to(copy);
  return copy;
}

Model Run::finish() && {
  const Handover handover(*training_);
  Model finished = std::move(*std::exchange(training_, nullptr)).release();
  handover.give_to(finished);
  return finished;
}

}  // namespace netling
