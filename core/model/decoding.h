#pragma once

#include <functional>
#include <span>
#include <vector>

#include "data/encoder.h"
#include "graph/graph.h"
#include "metrics/outcomes.h"
#include "tasks/task_type.h"

namespace netling {

/// How the outputs of a model's networks become its probabilities or values: a list of steps, which
/// the core runs and the exports translate.
class Decoding {
 public:
  using Step = DecodingStep;

  /// Gives one member's outputs, [rows][outputs].
  using OutputsOf = std::function<std::vector<float>(int member)>;

  /// `members` has one graph for each network. Regression takes no notice of `temperature`.
  Decoding(std::span<const Graph* const> members, Encoder encoder, float temperature = 1);

  /// The steps that one member's outputs take, and those that then make one answer of them all.
  [[nodiscard]] std::span<const Step> member_steps(int member) const { return each_[member].steps; }
  [[nodiscard]] std::span<const Step> joint_steps() const { return joint_; }
  [[nodiscard]] float temperature() const { return temperature_; }
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }

  /// Takes all steps, with one member's outputs in memory at a time. It leaves `classes` empty.
  [[nodiscard]] Predictions decode(const OutputsOf& outputs_of) const;
  /// Takes only one member's own steps.
  [[nodiscard]] Predictions decode_member(int member, std::vector<float> outputs) const;

  // The parts of decode(), for a caller that keeps its own memory. A member's outputs are put in
  // `probabilities`.
  void take_member_steps(int member, Predictions& own) const;
  static void add(const Predictions& own, Predictions& sums);
  void take_joint_steps(Predictions& sums) const;

 private:
  struct Member {
    int outputs = 0;
    std::vector<Step> steps{};
  };

  void take(Step step, Predictions& predictions) const;

  Encoder encoder_;
  float temperature_;
  std::vector<Member> each_;
  std::vector<Step> joint_;
};

/// The step `temperature`, on one row. Above 1 it makes the row less sure, and keeps its order.
void temper(std::span<float> probabilities, float temperature);

}  // namespace netling
