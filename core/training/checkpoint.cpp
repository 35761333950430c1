#include "training/checkpoint.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "common/error.h"
#include "data/language/windows.h"
#include "data/pictures/feature_table.h"
#include "model/familiarity.h"
#include "model/model_file.h"
#include "model/pretrained.h"
#include "training/from/starting_point.h"
#include "training/handover.h"
#include "training/reporting.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// What the names of the weights start with that a run went on from.
constexpr const char* start_prefix = "from.";

/// The part `training` has these fields beside those of its first member.
struct StoredRun {
  std::int64_t data = 0;  ///< The fingerprint().
  std::optional<bool> edited;
  std::optional<bool> unrecorded;
  std::optional<std::vector<StoredMember>> members;  ///< The others.
  std::optional<std::int64_t> streamed;
  std::optional<Json> from;  ///< The lineage of the model that it went on from.
  std::optional<Intervals> from_intervals;
  NETLING_FIELDS(data, edited, unrecorded, members, streamed, from, from_intervals)
};

/// A checkpoint's recipe with the `stated` settings laid over it, except for the live ones.
Json overlay(Json stored, const Json& stated) {
  constexpr std::array<std::string_view, 6> kept{"batchSize", "l1",        "l2",
                                                 "epochs",    "threshold", "earlierSettings"};
  const Json rate = stored["optimizer"]["learningRate"];
  for (auto entry = stated.begin(); entry != stated.end(); ++entry) {
    if (std::ranges::find(kept, entry.key()) == kept.end()) stored[entry.key()] = *entry;
  }
  stored["optimizer"]["learningRate"] = rate;
  return stored;
}

/// A hash of which rows train and of a sample of them, to notice a resumption on other data.
std::uint32_t fingerprint(const TrainingData& data) {
  const Examples& examples = data.examples;
  const std::vector<Row>& train = data.setup.split.train;
  const std::vector<Row> sample = spread_sample(train, 32);
  std::uint32_t hash = 0;
  const auto add = [&](std::uint32_t bits) { hash = (std::rotl(hash, 5) ^ bits) * 0x9E3779B1U; };
  for (const Row row : train) {
    add(row);
    if (!examples.classes.empty()) add(examples.classes[row]);
  }
  if (examples.windows != nullptr) {
    for (const Row row : sample) {
      for (const unsigned char byte : examples.windows->text(row)) add(byte);
    }
    return hash;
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
  // Features differ between builds by more than that, so a base's pictures stand for them.
  const bool has_base = data.encoded.features != nullptr;
  if (has_base) add_rows(data.source.inputs().bytes);
  std::vector<float> inputs(examples.shape.size());
  const bool unpacks = !has_base && (!examples.values.empty() || !examples.tokens.empty());
  for (const Row row : unpacks ? sample : std::span<const Row>()) {
    examples.unpack(row, inputs.data());
    std::ranges::for_each(inputs, add_number);
  }
  for (const Bags& bags : examples.bags) {
    for (const Row row : sample) {
      for (const Nonzeros::Entry entry : bags[row]) add(entry.index);
    }
  }
  add_rows(examples.bytes);
  add_rows(examples.targets);
  return hash;
}

/// What the names of a member's optimiser state and best weights start with.
std::string state_prefix(int member) { return member == 0 ? "" : join({"training.", member, "."}); }

void resume_members(Training& training, const ModelFile& file) {
  const Json& part = file.parts.at("training");
  const auto run = read_json<StoredRun>(part);
  std::vector<StoredMember> stored = run.members.value_or(std::vector<StoredMember>());
  stored.insert(stored.begin(), read_json<StoredMember>(part));
  const auto& members = training.ensemble().members();
  if (stored.size() != members.size()) {
    refuse(code::bad_model, {"The checkpoint's members do not fit its recipe."});
  }
  if (run.data != fingerprint(training.data()) ||
      std::cmp_greater_equal(stored[0].row, members[0]->moment().rows)) {
    refuse(code::bad_data, {"The checkpoint was trained on other rows than these."},
           {"Resume with the same data, or start a new run."});
  }
  members[0]->resume(stored[0], file.tensors);
  for (int index = 1; index < std::ssize(members); ++index) {
    std::vector<Tensor> tensors = under_prefix(member_prefix(index), file.tensors);
    append(tensors, under_prefix(state_prefix(index), file.tensors));
    members[index]->resume(stored[index], tensors);
  }
  training.take_up_members(
      {run.edited.value_or(false), run.unrecorded.value_or(false), run.streamed.value_or(0)});
}

/// What a run went on from, or null.
std::shared_ptr<const StartingPoint> stored_start(const ModelFile& file, const Json& recipe,
                                                  const Encoder& encoder) {
  const Json& part = file.parts.at("training");
  if (!part.contains("from")) return nullptr;
  StartingPoint from{
      recipe, encoder, under_prefix(start_prefix, file.tensors), read_lineage(part["from"]),
      {},     {}};
  if (file.parts.contains("familiarity")) {
    from.familiarity = Familiarity::from_json(file.parts["familiarity"], encoder);
  }
  if (part.contains("fromIntervals")) {
    from.intervals = read_intervals(part["fromIntervals"], encoder);
  }
  return std::make_shared<const StartingPoint>(std::move(from));
}

}  // namespace

std::string write_checkpoint(Training& training, bool with_base) {
  training.choose();
  const auto& members = training.ensemble().members();
  for (const auto& member : members) {
    if (member->diverge_if_overflowed()) training.take_up_members(training.departures());
  }
  Json report = as_json(make_report(training));
  ModelFile file = with_background(training).to_file(with_base);
  // It would have these only if someone had asked for them.
  file.parts.erase("typical");
  file.parts.erase("intervals");
  file.parts["report"] = std::move(report);

  std::vector<StoredMember> stored;
  for (int index = 0; index < std::ssize(members); ++index) {
    std::vector<Tensor> tensors;
    stored.push_back(members[index]->store(tensors));
    append(file.tensors, with_prefix(state_prefix(index), std::move(tensors)));
  }
  const auto [edited, unrecorded, streamed] = training.departures();
  StoredRun run{fingerprint(training.data()), edited, unrecorded, {}, {}, {}, {}};
  if (streamed > 0) run.streamed = streamed;
  if (const auto& from = training.data().options.from) {
    run.from = as_json(from->lineage);
    if (from->intervals) run.from_intervals = *from->intervals;
    append(file.tensors, with_prefix(start_prefix, from->tensors));
  }
  file.parts["lineage"] = as_json(lineage_of(training));
  if (stored.size() > 1) run.members.emplace(stored.begin() + 1, stored.end());
  Json& part = file.parts["training"] = as_json(stored[0]);
  part.update(as_json(run));
  return write_model_file(std::move(file));
}

std::unique_ptr<Training> resume_checkpoint(const Dataset& data, std::string_view checkpoint,
                                            const Json& recipe, const RunOptions& options) {
  const ModelFile file = read_model_file(checkpoint);
  if (!file.parts.contains("training")) {
    refuse(code::bad_model,
           {"This model file holds no optimiser state, so training cannot go on from it."},
           {"Resume from a run's checkpoint."});
  }
  Json stored;
  RunOptions as_stored = options;
  read_parts([&] {
    stored = check_stored_recipe(file.parts.at("recipe"));
    as_stored.encoder = Encoder::from_json(file.parts.at("encoder"));
    if (const auto base = read_recipe(stored).base) {
      as_stored.encoder = restore_base(*as_stored.encoder, *base, file, options.context.pool,
                                       FeatureTable::find_extractor(data, base->key()));
    }
    as_stored.from = stored_start(file, stored, *as_stored.encoder);
  });
  const StatedRecipe asked(recipe);
  // Resolving again tells whether a stated shorthand means what the checkpoint holds.
  auto training =
      std::make_unique<Training>(data, StatedRecipe(overlay(stored, recipe)), as_stored);
  for (auto entry = recipe.begin(); entry != recipe.end(); ++entry) {
    const std::string& key = entry.key();
    if (training->recipe_json().value(key, Json()) == stored[key]) continue;
    refuse_at(code::bad_recipe, {key}, {"differs from the checkpoint's."},
              {"Leave it out to resume, or start a new run."});
  }
  read_parts([&] { resume_members(*training, file); });
  if (asked.stated.epochs && asked.recipe.epochs > training->recipe().epochs) {
    training->set({.epochs = asked.recipe.epochs}, training->recipe());
  }
  return training;
}

}  // namespace netling
