#include "tasks/multi_label.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "metrics/label_scores.h"

namespace netling {
namespace {

class MultiLabel final : public TaskType {
 public:
  [[nodiscard]] OutputLayer output_layer(int /*classes*/, int targets,
                                         std::string_view /*loss*/) const override {
    return {targets, "sigmoid"};
  }

  void check_outputs(const Encoder& encoder, std::size_t outputs,
                     std::string_view place) const override {
    const std::size_t labels = encoder.targets().size();
    if (outputs == labels) return;
    refuse_at(code::bad_recipe, {place},
              {"the output layer has ", outputs, ", but there are ", labels, " labels."},
              {"Set it to ", labels, ", with sigmoid."});
  }

  [[nodiscard]] std::optional<DecodingStep> member_step(int /*outputs*/,
                                                        bool /*ends_in_softmax*/) const override {
    return DecodingStep::clamp;
  }

  void add_tempering(std::vector<DecodingStep>& steps, float /*temperature*/,
                     bool /*has_one_output*/) const override {
    steps.push_back(DecodingStep::label_temperature);
  }

  void decide(Predictions& predictions, const Decision& decision) const override {
    predictions.values.resize(predictions.probabilities.size());
    for (std::size_t at = 0; at < predictions.values.size(); ++at) {
      const float threshold = decision.threshold_of(at % predictions.width);
      predictions.values[at] = predictions.probabilities[at] >= threshold ? 1 : 0;
    }
  }

  [[nodiscard]] Scores scores(const Outcomes& outcomes, const Encoder& encoder,
                              const Decision& /*decision*/,
                              std::span<const double> usual) const override {
    return label_scores(outcomes, encoder.targets(), usual);
  }

  [[nodiscard]] double curve_score(const Outcomes& outcomes) const override {
    return mean_f1(outcomes);
  }

  [[nodiscard]] Headline headline(bool /*has_rare_class*/) const override { return Headline::f1; }
};

}  // namespace

const TaskType& multi_label_task() {
  static constexpr MultiLabel task{};
  return task;
}

void clamp_labels(std::span<float> outputs) {
  for (float& output : outputs) output = std::clamp(output, 0.0F, 1.0F);
}

void temper_labels(std::span<float> probabilities, float temperature) {
  for (float& one : probabilities) {
    const float against = std::max(1 - one, least_probability) / std::max(one, least_probability);
    one = 1 / (1 + std::exp(std::log(against) / temperature));
  }
}

std::vector<float> label_thresholds(const Named<double>& stated,
                                    const std::vector<std::string>& labels) {
  std::vector<float> thresholds(labels.size(), 0.5F);
  for (const auto& [label, threshold] : stated.items) {
    const auto found = std::ranges::find(labels, label);
    if (found == labels.end()) {
      refuse_at(code::bad_recipe, {"threshold.", label}, {"there is no such label."},
                {suggest(label, labels)});
    }
    thresholds[found - labels.begin()] = static_cast<float>(threshold);
  }
  return thresholds;
}

Named<double> named_thresholds(const Decision& decision, std::span<const std::string> labels) {
  Named<double> named;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    named.items.emplace_back(labels[label], decision.threshold_of(label));
  }
  return named;
}

}  // namespace netling
