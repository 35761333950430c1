#include "training/from/starting_point.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/error.h"
#include "data/characters.h"
#include "data/json_fields.h"
#include "data/problem.h"
#include "data/problem/target.h"
#include "data/problem/usage.h"
#include "data/reading/lists.h"
#include "model/base_settings.h"
#include "model/familiarity.h"
#include "tasks/multi_label.h"
#include "training/layer_list.h"

namespace netling {
namespace {

/// What gentle_recipe() chooses again.
constexpr std::array chosen_again{"optimizer",     "schedule",        "epochs",  "averaging",
                                  "earlyStopping", "earlierSettings", "windows", "size"};

/// Whether the encoder or the weights depend on a setting.
bool is_frozen(const std::string& key) {
  if (is_one_of(key, "split size loss augmentation inputNoise")) return false;
  return key == "members" || key == "base" || data_schema().contains(key) ||
         network_schema().contains(key);
}

/// Whether `resolved` says all that `stated` does.
bool spells_out(const Json& resolved, const Json& stated) {
  if (stated.is_primitive() && resolved.is_primitive()) {
    return folded(spelling_of(stated)) == folded(spelling_of(resolved));
  }
  if (stated.is_string() && resolved.is_object())
    return text_at(resolved, "encode") == text_of(stated);
  if (stated.type() != resolved.type()) return false;
  if (stated.is_array()) return std::ranges::equal(resolved, stated, spells_out);
  for (auto entry = stated.begin(); entry != stated.end(); ++entry) {
    const Json* own = field(resolved, entry.key());
    if (own != nullptr ? !spells_out(*own, *entry) : *entry != "ignore") return false;
  }
  return true;
}

/// Whether `names` are those of the targets, or of the list that they are the numbers of.
bool names_targets(const Json& names, const std::vector<std::string>& targets) {
  if (names.is_array() && names.size() > 1) return spells_out(targets, names);
  const std::string& name = text_of(names.is_array() ? names[0] : names);
  return std::ranges::all_of(targets, [&](const std::string& target) {
    return spells_out(target, name) || list_of_part(target) == name;
  });
}

bool names_base(const Json& stated, const Json& recipe) {
  const auto wanted = read_base_settings(stated);
  const auto own = read_base_settings(recipe.value("base", Json("none")));
  if (!wanted || !own) return wanted == own;
  return (!wanted->name || wanted->name == own->name) &&
         (stated.is_string() || wanted->unfreeze == own->unfreeze) &&
         (wanted->sha256 == own->sha256 || (stated.is_string() && wanted->name));
}

bool agrees(const StartingPoint& from, const std::string& key, const Json& stated) {
  if (key == "base") return names_base(stated, from.recipe);
  if (key == "target" && !from.encoder.targets().empty())
    return names_targets(stated, from.encoder.targets());
  const Json* own = field(from.recipe, key);
  if (own == nullptr) return key == "members" ? stated == 1 : stated == false;
  if (key != "derived" || !std::ranges::all_of(stated, &Json::is_string)) {
    return spells_out(*own, stated);
  }
  // `squares` is written out as one `square` for each column.
  return std::ranges::all_of(stated, [&](const Json& kind) {
    return std::ranges::any_of(
        *own, [&](const Json& one) { return text_of(kind).starts_with(text_at(one, "type")); });
  });
}

/// A model's split, without the shares that a refit, a separate test set or few rows set to 0.
Json usual_split(const Json& recipe, const Report* report) {
  Json split = recipe.at("split");
  for (const char* bond : {"group", "time"}) split.emplace(bond, false);
  if (report == nullptr) return split;
  const bool is_small = report->rows.train < static_cast<double>(few_rows);
  if (split["validation"] == 0 && (is_small || report->refit)) split.erase("validation");
  if (split["test"] == 0 && (is_small || report->rows.test > 0)) split.erase("test");
  return split;
}

}  // namespace

std::shared_ptr<const Familiarity> familiarity_after(const StartingPoint& from,
                                                     std::shared_ptr<const Familiarity> own,
                                                     double share) {
  if (share >= 1) return own;
  return from.familiarity && own ? from.familiarity->joined(*own, from.encoder) : from.familiarity;
}

void take_weights(Model& model, const StartingPoint& from) { model.load_tensors(from.tensors); }

Lineage read_lineage(const Json& json) {
  Lineage lineage;
  read_parts([&] { lineage = read_json<Lineage>(json); });
  const auto is_sound = [](const Cohort& cohort) {
    return cohort.validation >= 0 && cohort.test >= 0 && cohort.validation + cohort.test < 1;
  };
  if (lineage.cohorts.size() > most_cohorts || !std::ranges::all_of(lineage.cohorts, is_sound) ||
      !(lineage.rate > 0 && lineage.epochs >= 1 && lineage.rows >= 1)) {
    refuse(code::bad_model, {"The model file is corrupt: its lineage cannot be right."});
  }
  return lineage;
}

std::shared_ptr<const StartingPoint> starting_point(const Model& model) {
  const auto report = read_json<std::optional<Report>>(model.report());
  StartingPoint from{model.recipe(),      model.encoder(),         model.tensors(), {},
                     model.familiarity(), model.extras().intervals};
  from.recipe["split"] = usual_split(model.recipe(), report ? &*report : nullptr);
  if (model.lineage().is_null()) {
    const RowCounts rows = report ? report->rows : RowCounts();
    const auto count = [](double number) {
      return static_cast<std::int64_t>(number >= 1 && number < 0x1p53 ? number : 1);
    };
    from.lineage = {.cohorts = {},
                    .untraced = count(rows.train),
                    .validated = count(rows.validation),
                    .rate = model.settings().optimizer.learning_rate,
                    .epochs = model.settings().epochs,
                    .rows = static_cast<double>(count(rows.train))};
  } else {
    from.lineage = read_lineage(model.lineage());
  }

  const Decision& decision = model.decision();
  if (decision.positive >= 0) from.decided["threshold"] = double{decision.threshold};
  if (!decision.label_thresholds.empty()) {
    from.decided["threshold"] = as_json(named_thresholds(decision, model.encoder().targets()));
  }
  from.decided["temperature"] = report && report->temperature.is_defined()
                                    ? report->temperature.value
                                    : double{model.answering().temperature};
  return std::make_shared<const StartingPoint>(std::move(from));
}

Json inherit_recipe(const StartingPoint& from, const Json& stated, std::size_t rows) {
  const Json checked = check_recipe(stated);
  Json recipe = from.recipe;
  for (const char* key : chosen_again) recipe.erase(key);
  if (rows < few_rows && from.encoder.language() == nullptr) {
    for (const char* share : {"validation", "test"}) recipe["split"].erase(share);
  }
  for (auto entry = stated.begin(); entry != stated.end(); ++entry) {
    const std::string& key = entry.key();
    if (key == "split") {
      recipe[key].update(*entry);
    } else if (!is_frozen(key) || (key == "target" && from.encoder.language() != nullptr)) {
      recipe[key] = *entry;
    } else if (!agrees(from, key, checked[key])) {
      refuse_at(code::bad_recipe, {key}, {"differs from that of the model to go on from."},
                {"Leave it out, or train afresh."});
    }
  }
  return recipe;
}

// The numbers here were tuned by `npm run bench -- --from`. docs/performance.md has its results.
Recipe gentle_recipe(const StartingPoint& from, const StatedRecipe& given, const Workload& workload,
                     double share, std::size_t validation) {
  const StatedSettings& stated = given.stated;
  const Lineage& lineage = from.lineage;
  const Recipe earlier = read_recipe(check_recipe(from.recipe));
  Recipe recipe = given.recipe;
  // An epoch of a long text takes no more windows than one of the first model did.
  if (workload.windows != nullptr && !recipe.windows && !stated.epochs) {
    recipe.windows = std::min(workload.train_rows, lineage.rows);
  }
  const double rows = std::min(recipe.windows.value_or(workload.train_rows), workload.train_rows);

  // What many rows chose is not chosen again on a few.
  if (2 * static_cast<std::int64_t>(validation) < lineage.validated || validation == 0) {
    const Recipe decided = read_recipe(check_recipe(from.decided));
    if (!recipe.temperature) recipe.temperature = decided.temperature;
    if (!recipe.threshold && !recipe.label_thresholds) {
      recipe.threshold = decided.threshold;
      recipe.label_thresholds = decided.label_thresholds;
    }
  }

  if (!stated.epochs) {
    const double fewer = std::min(std::sqrt(lineage.rows / rows), 1.0);
    recipe.epochs = std::ceil(0.5 * fewer * lineage.epochs);
  }
  if (!stated.optimizer) {
    recipe.optimizer = earlier.optimizer;
    if (earlier.optimizer.mutates()) return recipe;
    recipe.optimizer.learning_rate = rounded(0.3 * lineage.rate);
    if (!stated.schedule) {
      // The optimiser starts without its state, so its first steps would be far too sure.
      recipe.schedule = {
          .type = ScheduleType::cosine, .floor = 0, .warmup = rounded(0.1 * recipe.epochs)};
    }
  }
  if (stated.epochs || recipe.optimizer.mutates()) return recipe;

  const bool has_own_rows = recipe.members > 1 && !workload.is_forecast;
  if (!stated.early_stopping && (workload.has_validation || has_own_rows) &&
      workload.windows == nullptr) {
    recipe.early_stopping = {.patience = std::max<std::int64_t>(std::llround(recipe.epochs), 1)};
  }
  if (!stated.averaging) {
    // The moving average starts at the earlier weights, and ends with `kept` of them left in it.
    // They stand in for the rows that are not here.
    const double kept = std::clamp(1 - share, 1e-8, 0.8);
    const double steps = recipe.epochs * std::ceil(rows / std::min(recipe.batch_size, rows));
    recipe.averaging = 1 - rounded(1 - std::pow(kept, 1 / steps));
  }
  return recipe;
}

}  // namespace netling
