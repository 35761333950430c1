#include "training/search.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "common/error.h"
#include "common/ranking.h"
#include "model/code_layer.h"
#include "model/model_plan.h"

namespace netling {
namespace {

/// From this many training rows, rates are compared only at half the size, where that is cheap.
/// On four made-up tables of 32,000 rows, the best loss was then within 0.3% of the whole grid's.
constexpr std::size_t rows_for_two_rounds = 20'000;

/// Multiplies the size of all layers but the last `fixed`. Returns false for a layer that lists
/// something neuron by neuron.
bool resize(Json& layers, double factor, std::size_t fixed) {
  for (std::size_t i = 0; i < layers.size(); ++i) {
    for (auto setting = layers[i].begin(); setting != layers[i].end(); ++setting) {
      const bool is_resized = i + fixed < layers.size();
      if (setting.key() == "layers") {
        if (!resize(*setting, is_resized ? factor : 1, 0)) return false;
      } else if (setting->is_array() && !setting->empty()) {
        return false;
      } else if (is_resized && (setting.key() == "units" || setting.key() == "filters")) {
        *setting = static_cast<std::int64_t>(std::ceil(setting->get<double>() * factor));
      }
    }
  }
  return true;
}

/// With its hidden layers resized, if they can be.
Recipe resized(const Recipe& recipe, double factor, const TrainingData& data) {
  Recipe other = recipe;
  if (!resize(other.network["layers"], factor, 1)) return recipe;
  if (!data.examples.rebuilds) return other;
  // A longer code would always win, and be of less use.
  const int code =
      code_layer(plan_layers(recipe, data.setup.encoder, data.options.context.registry)).path[0];
  other.network["layers"][code] = recipe.layers()[code];
  return other;
}

bool fits(const Recipe& recipe, const TrainingData& data) {
  try {
    plan_layers(recipe, data.setup.encoder, data.options.context.registry);
    return true;
  } catch (const Error&) {
    return false;  // it is past a limit, or a residual block no longer has its input's shape
  }
}

/// The recipe itself comes first, and then the slowest, so that workers in parallel end at about
/// the same time.
std::vector<Variant> variants_of(const Recipe& recipe, const TrainingData& data) {
  const Json smallest = resized(recipe, 0.5, data).layers();
  std::vector<Variant> variants;
  const auto add = [&](const Recipe& one) {
    Json json = write_recipe(one);
    if (std::ranges::find(variants, json, &Variant::recipe) != variants.end()) return;
    variants.push_back({std::move(json), one.optimizer.learning_rate, one.layers() == smallest});
  };
  add(recipe);
  for (const double size : {2.0, 1.0, 0.5}) {
    Recipe variant = resized(recipe, size, data);
    if (!fits(variant, data)) continue;
    add(variant);
    for (const double factor : {0.3, 3.0}) {
      // Through text, so that 0.003 × 3 reads as 0.009.
      variant.optimizer.learning_rate =
          std::strtod(join({recipe.optimizer.learning_rate * factor}).c_str(), nullptr);
      add(variant);
    }
  }
  return variants;
}

}  // namespace

Search begin_search(Training& training) {
  const TrainingData& data = training.data();
  if (data.encoded.windows) {
    refuse_at(code::bad_recipe, {"task"}, {"a search does not try language models."},
              {"For a better one, set effort to \"best\"."});
  }
  const bool lacks_validation = data.setup.split.validation.empty();
  if (lacks_validation && !training.recipe().base) {
    refuse_at(code::bad_recipe, {"split.validation"},
              {"a search compares its trials on validation rows, and there are none."},
              {"Set it above 0."});
  }
  training.choose();
  Recipe recipe = training.recipe();
  recipe.earlier_settings.clear();  // a trial keeps one rate from start to end
  // A base learns from all of a few pictures, so only its trials hold some out.
  if (lacks_validation) recipe.data["split"]["validation"] = 0.15;

  const bool is_large = data.source.kind() == Dataset::Kind::table &&
                        data.setup.split.train.size() >= rows_for_two_rounds;
  Search search;
  for (Variant& variant : variants_of(recipe, data)) {
    const bool comes_first = !is_large || search.next.empty() || variant.is_smallest;
    (comes_first ? search.next : search.reserve).push_back(std::move(variant));
  }
  // A second round has one rate, at the two other sizes.
  search.left =
      static_cast<double>(search.next.size() + std::min<std::size_t>(search.reserve.size(), 2));
  return search;
}

TrialResult trial_result(Training& training) {
  if (const auto& divergence = training.ensemble().divergence()) return {{}, divergence->message};
  return {training.evaluator().scores(Part::validation), {}};
}

Search continue_search(Search search, const std::vector<TrialResult>& results) {
  // The rate that did best at the smallest size, or the recipe's if all of those diverged.
  double best_rate = search.next.at(0).rate;
  double least_loss = HUGE_VAL;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::optional<Scores>& scores = results[i].validation;
    if (!scores) continue;
    const Variant& variant = search.next.at(i);
    search.trials.push_back({variant.recipe, *scores});
    if (!variant.is_smallest || !(scores->loss < least_loss)) continue;
    least_loss = scores->loss;
    best_rate = variant.rate;
  }
  if (search.trials.empty()) refuse(code::diverged, {results.at(0).divergence.value_or("")});
  search.trials =
      ranked_by(std::move(search.trials), [](const Trial& trial) { return trial.validation.loss; });
  search.next = std::exchange(search.reserve, {});
  std::erase_if(search.next, [&](const Variant& variant) { return variant.rate != best_rate; });
  search.left = static_cast<double>(search.next.size());
  return search;
}

}  // namespace netling
