#include "tasks/classification.h"

#include <algorithm>

#include "common/error.h"

namespace netling {

OutputLayer Classification::output_layer(int classes, int /*targets*/,
                                         std::string_view loss) const {
  if (loss == "crossEntropy" || (classes > 2 && loss != "binaryCrossEntropy")) {
    return {classes, "softmax"};
  }
  return {classes > 2 ? classes : 1, "sigmoid"};
}

void Classification::check_outputs(const Encoder& encoder, std::size_t outputs,
                                   std::string_view place) const {
  const std::size_t classes = encoder.labels().size();
  if (outputs == classes || (classes == 2 && outputs == 1)) return;
  refuse_at(
      code::bad_recipe, {place},
      {"the output layer has ", outputs, ", but the target has ", classes, " classes."},
      {"Set it to ", classes,
       classes == 2 ? " or 1." : " with softmax, or set task to \"regression\" for a number."});
}

std::optional<DecodingStep> Classification::member_step(int outputs, bool ends_in_softmax) const {
  if (outputs == 1) return DecodingStep::two_classes;
  if (ends_in_softmax) return {};
  return DecodingStep::shares;
}

void Classification::add_tempering(std::vector<DecodingStep>& steps, float temperature,
                                   bool has_one_output) const {
  if (temperature > 1 && has_one_output) steps.push_back(DecodingStep::floor);
  steps.push_back(DecodingStep::temperature);
}

void Classification::decide(Predictions& predictions, const Decision& decision) const {
  predictions.decide(decision);
}

void Classification::add_answers(Outcomes& outcomes, const Encoded& encoded) const {
  outcomes.classes.resize(outcomes.rows.size());
  for (std::size_t at = 0; at < outcomes.rows.size(); ++at) {
    outcomes.classes[at] = encoded.classes[outcomes.rows[at]];
  }
}

Scores Classification::scores(const Outcomes& outcomes, const Encoder& encoder,
                              const Decision& decision, std::span<const double> usual) const {
  const auto commonest = static_cast<int>(std::ranges::max_element(usual) - usual.begin());
  return classification_scores(outcomes, encoder.labels(), decision.positive, commonest);
}

double Classification::curve_score(const Outcomes& outcomes) const { return main_score(outcomes); }

Headline Classification::headline(bool has_rare_class) const {
  return has_rare_class ? Headline::average_precision : Headline::accuracy;
}

const TaskType& classification_task() {
  static constexpr Classification task{};
  return task;
}

}  // namespace netling
