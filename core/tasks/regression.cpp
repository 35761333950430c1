#include "common/error.h"
#include "tasks/task_type.h"

namespace netling {
namespace {

/// A number for each target.
class Regression final : public TaskType {
 public:
  [[nodiscard]] OutputLayer output_layer(int /*classes*/, int targets,
                                         std::string_view loss) const override {
    if (loss == "crossEntropy") return {targets, "softmax"};
    if (loss == "poisson") return {targets, "exponential"};
    return {targets, loss == "binaryCrossEntropy" ? "sigmoid" : "linear"};
  }

  void check_outputs(const Encoder& encoder, std::size_t outputs,
                     std::string_view place) const override {
    if (outputs == encoder.targets().size()) return;
    refuse_at(
        code::bad_recipe, {place},
        {"the output layer has ", outputs, ", but regression needs one unit for each target."},
        {"Set it to ", encoder.targets().size(), ", or set task to \"classification\"."});
  }

  [[nodiscard]] std::optional<DecodingStep> member_step(int /*outputs*/,
                                                        bool /*ends_in_softmax*/) const override {
    return DecodingStep::unscale;
  }

  [[nodiscard]] Scores scores(const Outcomes& outcomes, const Encoder& encoder,
                              const Decision& /*decision*/,
                              std::span<const double> usual) const override {
    return regression_scores(outcomes, encoder.targets(), usual);
  }

  [[nodiscard]] double curve_score(const Outcomes& outcomes) const override {
    return main_score(outcomes);
  }

  [[nodiscard]] Headline headline(bool /*has_rare_class*/) const override { return Headline::r2; }
};

}  // namespace

const TaskType& regression_task() {
  static constexpr Regression task{};
  return task;
}

}  // namespace netling
