#include "training/curve_recorder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "training/sampling.h"

namespace netling {
namespace {

/// Multiply-adds for each sample: about ten milliseconds.
constexpr double sample_work = 2.5e8;

/// Work, in multiply-adds, that a watched run may spend at every point of its curves. It covers
/// the small networks that people watch step by step.
constexpr double cheap_work = 3e5;

/// Otherwise this many examples are trained for each row that the curves look at. A prediction
/// costs about a third of a training step, so the curves take 4% of a watched run and 0.5% of
/// another.
constexpr double examples_per_watched_row = 8;
constexpr double examples_per_unwatched_row = 64;

/// A run on up to this many rows is measured at every point, or else at every epoch, if that takes
/// no more multiply-adds than its training does. It may always take about a twentieth of a second,
/// and never more than about a second.
constexpr std::size_t small_run_rows = 5000;
constexpr double least_small_run_work = 1.5e9;
constexpr double most_small_run_work = 4e10;

}  // namespace

CurveRecorder::CurveRecorder(std::span<const Row> train, std::span<const Row> validation,
                             double cost, bool watched, const TaskType& task, Evaluate evaluate)
    : train_(train),
      train_sample_(spread_sample(train, std::clamp(sample_work / cost, 32.0, 512.0))),
      validation_sample_(spread_sample(validation, std::clamp(sample_work / cost, 32.0, 2048.0))),
      cost_(cost),
      watched_(watched),
      task_(task),
      evaluate_(std::move(evaluate)) {}

void CurveRecorder::fill_if_small(std::int64_t epochs) {
  const auto training = static_cast<double>(3 * epochs * std::ssize(train_)) * cost_;
  // Somebody who watches is waiting for the curves, and not only for the model.
  const double allowed = watched_ ? most_small_run_work
                                  : std::clamp(training, least_small_run_work, most_small_run_work);
  const auto fits = [&](std::int64_t points) {
    return train_.size() <= small_run_rows &&
           static_cast<double>(std::min<std::int64_t>(points, History::capacity)) * sampled_rows() *
                   cost_ <=
               allowed;
  };
  scores_every_point_ = fits(std::max(epochs, History::fewest_points));
  scores_every_epoch_ = fits(epochs);
}

double CurveRecorder::sampled_rows() const {
  return static_cast<double>(train_sample_.size() + validation_sample_.size());
}

bool CurveRecorder::is_due(double epoch, std::int64_t examples) const {
  if (scores_every_point_ || (scores_every_epoch_ && epoch == std::floor(epoch))) return true;
  constexpr double overhead_rows = 64;
  const double rows = sampled_rows();
  if (watched_ && (rows * cost_ <= cheap_work || examples >= 4 * measured_at)) return true;
  return static_cast<double>(examples - measured_at) >=
         (rows + overhead_rows) *
             (watched_ ? examples_per_watched_row : examples_per_unwatched_row);
}

void CurveRecorder::add_point(HistoryPoint point, std::int64_t examples, bool is_last) {
  if (is_last || is_due(point.epoch, examples)) {
    measured_at = examples;
    // The last point stays on show beside the test score, so its sample is larger.
    const std::vector<Row> sample =
        is_last && watched_ ? spread_sample(train_, 8 * static_cast<double>(train_sample_.size()))
                            : train_sample_;
    point.score = static_cast<float>(task_.curve_score(evaluate_(sample)));
    if (!validation_sample_.empty()) add_validation(point, evaluate_(validation_sample_));
  }
  history.add_point(point);
}

void CurveRecorder::rewind(double epoch, std::int64_t examples) {
  history.rewind(epoch);
  measured_at = examples;
}

void CurveRecorder::add_validation(HistoryPoint& point, const Outcomes& outcomes) const {
  point.validation_loss = static_cast<float>(outcomes.loss);
  point.validation_score = static_cast<float>(task_.curve_score(outcomes));
}

}  // namespace netling
