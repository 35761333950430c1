#include "training/selection.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <vector>

#include "common/error.h"
#include "metrics/scores.h"
#include "model/recipe.h"
#include "training/earlier_settings.h"

namespace netling {
namespace {

/// From this many training rows, rates are compared only at half the size, where that is cheap.
/// On four made-up tables of 32,000 rows, the best loss was then within 0.3% of the whole grid's.
constexpr std::size_t rows_for_two_rounds = 20'000;

/// Multiplies the size of each hidden layer, unless a layer lists something neuron by neuron.
Json resized(Json recipe, double factor) {
  Json& layers = recipe["layers"];
  for (const Json& layer : layers) {
    const auto is_list = [](const Json& setting) { return setting.is_array() && !setting.empty(); };
    if (std::ranges::any_of(layer, is_list)) return recipe;
  }
  for (std::size_t i = 0; i + 1 < layers.size(); ++i) {
    for (const char* key : {"units", "filters"}) {
      if (!layers[i].contains(key)) continue;
      layers[i][key] = static_cast<std::int64_t>(std::ceil(layers[i][key].get<double>() * factor));
    }
  }
  return recipe;
}

double validation_loss(const Json& trial) {
  return trial.at("validation").value("loss", std::numeric_limits<double>::infinity());
}

/// Those of the reserve that have the rate which did best at the smallest size.
Json second_round(const Json& search) {
  const Json& trials = search.at("trials");
  const Json& smallest = search.at("next").back().at("layers");
  auto best = std::ranges::find_if(
      trials, [&](const Json& trial) { return trial.at("recipe").at("layers") == smallest; });
  if (best == trials.end()) best = trials.begin();  // they all diverged
  Json chosen = Json::array();
  for (const Json& candidate : search.at("reserve")) {
    if (candidate.at("optimizer") == best->at("recipe").at("optimizer"))
      chosen.push_back(candidate);
  }
  return chosen;
}

}  // namespace

void check_folds(const Dataset& data, const Json& recipe, int count) {
  static_cast<void>(Problem(data, check_recipe(recipe)).folds(count));
}

Json begin_search(const Dataset& data, const Json& recipe, const RunOptions& options) {
  Setup setup(data, recipe, options);
  setup.recipe.erase("earlierSettings");  // a trial keeps one rate from start to end
  if (setup.split.validation.empty()) {
    refuse(code::bad_recipe, {"split.validation: a search compares its trials on validation rows, "
                              "and there are none. Set it above 0."});
  }
  std::vector<Json> candidates(1, setup.recipe);
  // The slowest come early, so that workers in parallel end at about the same time.
  for (const double size : {2.0, 1.0, 0.5}) {
    for (const double rate : {1.0, 0.3, 3.0}) {
      Json candidate = resized(setup.recipe, size);
      Json& step = candidate["optimizer"]["learningRate"];
      // Through text, so that 0.003 × 3 reads as 0.009.
      if (rate != 1) step = std::strtod(join({step.get<double>() * rate}).c_str(), nullptr);
      if (std::ranges::find(candidates, candidate) != candidates.end()) continue;
      try {
        plan_layers(candidate, setup.encoder, options.context.registry);
        candidates.push_back(std::move(candidate));
      } catch (const Error&) {
        break;  // this size is past a limit
      }
    }
  }

  const bool large =
      data.kind() == Dataset::Kind::table && setup.split.train.size() >= rows_for_two_rounds;
  const Json smallest = resized(setup.recipe, 0.5)["layers"];
  Json search;
  search["next"] = search["reserve"] = search["trials"] = Json::array();
  for (const Json& candidate : candidates) {
    const bool first = !large || candidate == setup.recipe || candidate["layers"] == smallest;
    search[first ? "next" : "reserve"].push_back(candidate);
  }
  // A second round has one rate, at the two other sizes.
  search["left"] = search["next"].size() + std::min<std::size_t>(search["reserve"].size(), 2);
  return search;
}

Json continue_search(Json search, const Json& results) {
  Json& trials = search.at("trials");
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].is_string()) continue;
    trials.push_back({{"recipe", search.at("next").at(i)}, {"validation", results[i]}});
  }
  if (trials.empty()) refuse(code::diverged, {results.at(0).get<std::string>()});
  trials = rank_by(trials, validation_loss);
  search["next"] = second_round(search);
  search["left"] = search["next"].size();
  search["reserve"].clear();
  return search;
}

Json refit_recipe(const Json& report) {
  Json recipe = report.at("recipe");
  recipe["split"]["validation"] = 0;
  recipe["split"]["test"] = 0;
  recipe["earlyStopping"] = false;
  if (report.contains("threshold")) recipe["threshold"] = report["threshold"];
  recipe["temperature"] = report.value("temperature", 1.0);
  if (!report.contains("bestEpoch")) return recipe;

  double epochs = report["bestEpoch"];
  if (recipe["schedule"]["type"] == "cosine") {
    // The whole of a shorter cosine has the same sum of rates as the part that was trained.
    const double period = recipe["epochs"].get<double>() / std::numbers::pi;
    epochs += period * std::sin(epochs / period);
  }
  recipe["epochs"] = std::llround(epochs);
  forget_earlier_values(recipe, "epochs");
  return recipe;
}

Json refit_report(Json report) {
  report["refit"] = true;
  report["notes"].push_back(
      "The model was then trained again on all rows. The scores are from before that, when rows "
      "were still held out.");
  return report;
}

}  // namespace netling
