#include "tasks/reconstruction.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "common/error.h"
#include "tasks/task_type.h"

namespace netling {
namespace {

/// The sums of squares of some outcomes, over all rows and inputs.
class RebuiltSquares {
 public:
  explicit RebuiltSquares(const Outcomes& outcomes)
      : rows_(static_cast<double>(outcomes.predicted.values.size())),
        sums_(std::span(outcomes.sums).first(outcomes.sums.size() - 2)),
        squares_(outcomes.sums[sums_.size()]),
        spread_(squares_) {
    for (const double sum : sums_) spread_ -= sum * sum / rows_;
    for (const double error : outcomes.predicted.values) errors_ += error * error;
    errors_ *= static_cast<double>(sums_.size());
  }

  [[nodiscard]] double count() const { return rows_ * static_cast<double>(sums_.size()); }
  [[nodiscard]] double of_errors() const { return errors_; }
  /// Of the errors, were every row answered with `means`.
  [[nodiscard]] double around(std::span<const double> means) const {
    double squares = squares_;
    for (std::size_t at = 0; at < sums_.size(); ++at) {
      squares += means[at] * (rows_ * means[at] - 2 * sums_[at]);
    }
    return std::max(squares, 0.0);
  }
  /// As scikit-learn's with `variance_weighted`. It is NaN where all rows are alike.
  [[nodiscard]] double r2(double errors) const {
    return spread_ > 1e-9 * squares_ ? 1 - errors / spread_
                                     : std::numeric_limits<double>::quiet_NaN();
  }

 private:
  double rows_;
  std::span<const double> sums_;
  double squares_;
  double spread_;
  double errors_ = 0;
};

/// Each row itself. Its scores are over all inputs, as the network reads them.
class Reconstruction final : public TaskType {
 public:
  [[nodiscard]] OutputLayer output_layer(int /*classes*/, int targets,
                                         std::string_view loss) const override {
    return {targets, loss == "binaryCrossEntropy" ? "sigmoid" : "linear"};
  }

  void check_outputs(const Encoder& encoder, std::size_t outputs,
                     std::string_view place) const override {
    const int inputs = encoder.shape().size();
    if (outputs == static_cast<std::size_t>(inputs)) return;
    refuse_at(
        code::bad_recipe, {place},
        {"the output layer has ", outputs, ", but reconstruction needs one unit for each input."},
        {"Set it to ", inputs, "."});
  }

  [[nodiscard]] std::optional<DecodingStep> member_step(int /*outputs*/,
                                                        bool /*ends_in_softmax*/) const override {
    return {};
  }

  [[nodiscard]] Scores scores(const Outcomes& outcomes, const Encoder& /*encoder*/,
                              const Decision& /*decision*/,
                              std::span<const double> usual) const override {
    const RebuiltSquares squares(outcomes);
    Scores scores;
    scores.loss = outcomes.loss;
    scores.r2 = squares.r2(squares.of_errors());
    scores.rmse = std::sqrt(squares.of_errors() / squares.count());
    scores.mae = outcomes.sums.back() / squares.count();
    scores.high_error = value_at_share(outcomes.predicted.values, 0.99);
    AnswerScores baseline;
    baseline.r2 = squares.r2(squares.around(usual));
    baseline.rmse = std::sqrt(squares.around(usual) / squares.count());
    scores.baseline = baseline;
    return scores;
  }

  [[nodiscard]] double curve_score(const Outcomes& outcomes) const override {
    const RebuiltSquares squares(outcomes);
    return squares.r2(squares.of_errors());
  }

  [[nodiscard]] Headline headline(bool /*has_rare_class*/) const override { return Headline::r2; }
};

}  // namespace

double rebuilding_error(std::span<const float> inputs, std::span<const float> outputs) {
  double squares = 0;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const double error = double{outputs[at]} - inputs[at];
    squares += error * error;
  }
  return std::sqrt(squares / static_cast<double>(inputs.size()));
}

void add_rebuilt_row(Outcomes& outcomes, std::span<const float> inputs,
                     std::span<const float> outputs) {
  outcomes.sums.resize(inputs.size() + 2);
  double* const sums = outcomes.sums.data();
  double squares = 0;
  double absolute_errors = 0;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const double input = inputs[at];
    sums[at] += input;
    squares += input * input;
    absolute_errors += std::abs(outputs[at] - input);
  }
  sums[inputs.size()] += squares;
  sums[inputs.size() + 1] += absolute_errors;
  outcomes.predicted.values.push_back(rebuilding_error(inputs, outputs));
  outcomes.predicted.width = 1;
  ++outcomes.predicted.count;
}

double value_at_share(std::vector<double> values, double share) {
  const double count = std::max(std::ceil(share * static_cast<double>(values.size())), 1.0);
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(count) - 1;
  std::ranges::nth_element(values, place);
  return *place;
}

const TaskType& reconstruction_task() {
  static constexpr Reconstruction task{};
  return task;
}

}  // namespace netling
