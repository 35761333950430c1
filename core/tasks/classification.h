#pragma once

#include "tasks/task_type.h"

namespace netling {

/// One class of several for each row.
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): tasks are constants, never deleted.
class Classification : public TaskType {
 public:
  [[nodiscard]] OutputLayer output_layer(int classes, int targets,
                                         std::string_view loss) const override;
  void check_outputs(const Encoder& encoder, std::size_t outputs,
                     std::string_view place) const override;
  [[nodiscard]] std::optional<DecodingStep> member_step(int outputs,
                                                        bool ends_in_softmax) const override;
  void add_tempering(std::vector<DecodingStep>& steps, float temperature,
                     bool has_one_output) const override;
  void decide(Predictions& predictions, const Decision& decision) const override;
  void add_answers(Outcomes& outcomes, const Encoded& encoded) const override;
  [[nodiscard]] Scores scores(const Outcomes& outcomes, const Encoder& encoder,
                              const Decision& decision,
                              std::span<const double> usual) const override;
  [[nodiscard]] double curve_score(const Outcomes& outcomes) const override;
  [[nodiscard]] Headline headline(bool has_rare_class) const override;
};

}  // namespace netling
