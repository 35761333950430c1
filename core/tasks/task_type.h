#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "data/encoder.h"
#include "metrics/outcomes.h"
#include "metrics/report.h"

namespace netling {

/// One step on the way from networks' outputs to an answer. model/decoding.h takes them.
enum class DecodingStep : std::uint8_t {
  two_classes,  ///< One output p, clamped to 0 and 1, becomes (1 − p, p).
  shares,       ///< max(output, 0) over its row's sum. If that is 0, the largest output takes all.
  unscale,      ///< Each output goes back to its target's own units.
  clamp,        ///< Each output is kept between 0 and 1.
  mean,         ///< Over the members.
  floor,        ///< Each probability is raised to `least_probability`.
  temperature,  ///< p^(1/T) over its row's sum.
  label_temperature,  ///< sigmoid(logit(p) / T), for each probability by itself.
};

/// A float near 1 keeps little of 1 − p, and a temperature above 1 would magnify that rounding, or
/// leave a 0 as it is. So before one, a single output counts as no surer than this, on either side.
inline constexpr float least_probability = 1e-6F;

/// The last layer of a network that Netling chooses. The loss follows from its activation.
struct OutputLayer {
  int units;
  const char* activation;
};

/// What a task means: its network's last layer, its decoding and its scores. Its targets are read
/// by the encoder.
class TaskType {
 public:
  /// `loss` is the stated one, or empty.
  [[nodiscard]] virtual OutputLayer output_layer(int classes, int targets,
                                                 std::string_view loss) const = 0;
  /// Refuses a network with this many outputs. `place` is where the recipe sets their number.
  virtual void check_outputs(const Encoder& encoder, std::size_t outputs,
                             std::string_view place) const = 0;

  /// What one network's outputs need to be probabilities or values.
  [[nodiscard]] virtual std::optional<DecodingStep> member_step(int outputs,
                                                                bool ends_in_softmax) const = 0;
  /// Appends the steps for a temperature other than 1. `has_one_output` is of any member.
  virtual void add_tempering(std::vector<DecodingStep>& /*steps*/, float /*temperature*/,
                             bool /*has_one_output*/) const {}
  /// Turns probabilities into answers.
  virtual void decide(Predictions& /*predictions*/, const Decision& /*decision*/) const {}

  /// Gives `outcomes` the right answers for its rows. By default they are the targets' values.
  virtual void add_answers(Outcomes& outcomes, const Encoded& encoded) const;
  /// `usual` is what guessing goes by: the training rows of each class, or each target's mean.
  [[nodiscard]] virtual Scores scores(const Outcomes& outcomes, const Encoder& encoder,
                                      const Decision& decision,
                                      std::span<const double> usual) const = 0;
  /// The one score of the training curves. It is NaN where undefined.
  [[nodiscard]] virtual double curve_score(const Outcomes& outcomes) const = 0;
  /// The score to read first.
  [[nodiscard]] virtual Headline headline(bool has_rare_class) const = 0;

 protected:
  ~TaskType() = default;
};

const TaskType& task_type(Task task);

// Each is in a source of its own, which a lean binary may lack.
const TaskType& classification_task();
const TaskType& regression_task();
const TaskType& multi_label_task();
const TaskType& language_task();
const TaskType& reconstruction_task();

}  // namespace netling
