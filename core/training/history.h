#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "common/fields.h"

namespace netling {

/// One point of the training curves. NaN marks a value that was not measured.
struct HistoryPoint {
  static constexpr float unmeasured = std::numeric_limits<float>::quiet_NaN();

  double epoch = 0;
  float loss = unmeasured;  ///< The mean of the batches since the point before.
  float score = unmeasured;
  float validation_loss = unmeasured;
  float validation_score = unmeasured;
  float tried_loss = unmeasured;

  /// Takes an earlier point's values where this one has none.
  void fill_from(const HistoryPoint& earlier);
};

/// The training curves, in a bounded number of points. Points lie a power of two of epochs apart;
/// when there are too many, neighbours merge and the spacing doubles.
class History {
 public:
  static constexpr std::size_t capacity = 1024;
  /// A short run still draws a curve, and a long one shows its first epochs at once.
  static constexpr std::int64_t fewest_points = 128;

  explicit History(std::int64_t epochs);

  [[nodiscard]] const std::vector<HistoryPoint>& points() const { return points_; }

  /// Steps until the next point is due, from `done` steps into the epoch after `epoch`.
  [[nodiscard]] std::int64_t steps_to_point(std::int64_t epoch, std::int64_t done,
                                            std::int64_t steps_per_epoch) const;

  /// Counts the mean loss of some steps, on that many examples, towards the next point.
  void add_steps(double loss, std::int64_t examples);
  /// The mean loss since the last point, or NaN when no step was taken since.
  [[nodiscard]] float open_loss() const;
  /// A point at the epoch of the last one adds its values to that one.
  void add_point(HistoryPoint point);
  /// Forgets what came after `epoch`.
  void rewind(double epoch);

  /// As a checkpoint holds it. A point is its epoch and then its values.
  struct Stored {
    double spacing = 1;
    double open_sum = 0;
    std::int64_t open_examples = 0;
    std::vector<std::vector<std::optional<double>>> points{};
    NETLING_FIELDS(spacing, open_sum, open_examples, points)
  };
  [[nodiscard]] Stored store() const;
  void resume(const Stored& stored);

 private:
  void thin();

  std::vector<HistoryPoint> points_;
  double spacing_ = 1;
  double open_sum_ = 0;
  std::int64_t open_examples_ = 0;
};

/// The mean of several members' curves, at the points of the one that has come furthest. A member
/// that has not come so far counts with its latest values.
std::vector<HistoryPoint> mean_curves(std::span<const std::vector<HistoryPoint>> members);

}  // namespace netling
