#include "training/training_data.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "data/reconstruction/own_inputs.h"
#include "model/familiarity.h"
#include "training/from/continuation.h"

namespace netling {
namespace {

/// `balanced` is scikit-learn's: rows / (classes × the class's rows).
std::vector<float> weigh_classes(const ClassWeights& setting,
                                 const std::vector<std::string>& labels,
                                 const std::vector<double>& class_rows, std::size_t rows) {
  if (!setting.are_used()) return {};
  std::vector<float> weights(labels.size(), 1);
  if (setting.by_label) {
    for (const auto& [label, weight] : setting.by_label->items) {
      weights[std::ranges::find(labels, label) - labels.begin()] = static_cast<float>(weight);
    }
    return weights;
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (class_rows[i] == 0) continue;
    weights[i] = static_cast<float>(static_cast<double>(rows) / class_rows[i] /
                                    static_cast<double>(labels.size()));
  }
  return weights;
}

/// Cross-entropy against a target outside [0, 1] has no minimum.
void check_probability_targets(const Json& loss, const Examples& examples, const Setup& setup) {
  if (loss != "binaryCrossEntropy" && loss != "crossEntropy") return;
  if (setup.encoder.task() != Task::regression) return;
  const std::size_t width = setup.encoder.targets().size();
  for (const Row row : setup.split.train) {
    for (const float target : examples.targets.subspan(row * width, width)) {
      if (target >= 0 && target <= 1) continue;
      refuse_at(code::bad_recipe, {"loss"},
                {loss.get<std::string>(), " needs targets from 0 to 1, but row ", row + 1, " has ",
                 target, "."},
                {"For a number, end in a linear layer and leave loss out. ",
                 "For classes, set task to \"classification\"."});
    }
  }
}

/// The mean of each input, which guessing answers.
std::vector<double> checked_input_means(const Json& loss, const Examples& examples,
                                        std::span<const Row> train) {
  InputSummary inputs = summarise_inputs(examples, train);
  // Dividing pixels by 255 may round the brightest up.
  const bool needs_shares = loss == "binaryCrossEntropy";
  if ((needs_shares || loss == "poisson") &&
      (inputs.least < 0 || (needs_shares && inputs.most > 1.0001F))) {
    refuse_at(code::bad_recipe, {"loss"},
              {loss.get<std::string>(), " cannot give back inputs from ", inputs.least, " to ",
               inputs.most, "."},
              {"End in a linear layer, and leave loss out."});
  }
  return std::move(inputs.means);
}

}  // namespace

TrainingData::TrainingData(Dataset source, const StatedRecipe& given, RunOptions run_options)
    : source(std::move(source)),
      options(std::move(run_options)),
      setup(this->source, given, options),
      encoded(setup.problem.encode(setup.encoder)),
      examples(encoded.examples()),
      class_rows(setup.encoder.labels().size()) {
  const Recipe& recipe = setup.candidates[0].recipe;
  const std::vector<Row>& train = setup.split.train;
  check_probability_targets(recipe.network["loss"], examples, setup);
  if (!class_rows.empty()) {
    for (const Row row : train) ++class_rows[examples.classes[row]];
  }
  class_weights =
      weigh_classes(recipe.class_weights, setup.encoder.labels(), class_rows, train.size());
  if (examples.rebuilds) {
    input_means = checked_input_means(recipe.network["loss"], examples, train);
  } else if (setup.encoder.shape().is_image && !options.fold && !options.validation_only) {
    familiarity = Familiarity::fit(setup.encoder, encoded, train);
    if (options.from)
      familiarity = familiarity_after(*options.from, familiarity, setup.continuation->share);
  }
}

const std::vector<Row>& TrainingData::rows_of(Part part) const {
  const std::vector<Row>& rows = setup.rows(part);
  if (rows.empty()) {
    const std::string name = name_of(part);
    refuse(code::bad_argument, {"This run has no ", name, " rows."},
           {"Set split.", name, " above 0 in the recipe."}, {"split.", name});
  }
  return rows;
}

}  // namespace netling
