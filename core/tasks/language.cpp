#include <cmath>

#include "common/error.h"
#include "data/language/alphabet.h"
#include "tasks/task_type.h"

namespace netling {
namespace {

/// The next character, at each step of a text.
class LanguageTask final : public TaskType {
 public:
  [[nodiscard]] OutputLayer output_layer(int classes, int /*targets*/,
                                         std::string_view /*loss*/) const override {
    return {classes, "softmax"};
  }

  void check_outputs(const Encoder& encoder, std::size_t outputs,
                     std::string_view place) const override {
    const int size = encoder.language()->alphabet.size();
    if (outputs == static_cast<std::size_t>(size)) return;
    refuse_at(code::bad_recipe, {place},
              {"the output layer has ", outputs, ", but the alphabet has ", size, " characters."},
              {"Set it to ", size, ", or leave that layer out for Netling to add."});
  }

  [[nodiscard]] std::optional<DecodingStep> member_step(int /*outputs*/,
                                                        bool /*ends_in_softmax*/) const override {
    return {};
  }

  [[nodiscard]] Scores scores(const Outcomes& outcomes, const Encoder& /*encoder*/,
                              const Decision& /*decision*/,
                              std::span<const double> /*usual*/) const override {
    Scores scores;
    scores.loss = outcomes.loss;
    scores.perplexity = std::exp(outcomes.loss);
    scores.accuracy = curve_score(outcomes);
    scores.characters = outcomes.steps;
    return scores;
  }

  [[nodiscard]] double curve_score(const Outcomes& outcomes) const override {
    return outcomes.right_steps / outcomes.steps;
  }

  [[nodiscard]] Headline headline(bool /*has_rare_class*/) const override {
    return Headline::perplexity;
  }
};

}  // namespace

const TaskType& language_task() {
  static constexpr LanguageTask task{};
  return task;
}

}  // namespace netling
