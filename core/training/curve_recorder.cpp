#include "training/curve_recorder.h"

#include <algorithm>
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

/// A run on up to this many rows is measured at every point, if that takes no more multiply-adds in
/// all than these: about a second.
constexpr std::size_t small_run_rows = 5000;
constexpr double small_run_work = 3e10;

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
  const auto rows = static_cast<double>(train_sample_.size() + validation_sample_.size());
  const auto points = static_cast<double>(std::clamp<std::int64_t>(epochs, 128, History::capacity));
  is_full_ = train_.size() <= small_run_rows && points * rows * cost_ <= small_run_work;
}

bool CurveRecorder::is_due(std::int64_t examples) const {
  if (is_full_) return true;
  constexpr double overhead_rows = 64;
  const auto rows = static_cast<double>(train_sample_.size() + validation_sample_.size());
  if (watched_ && (rows * cost_ <= cheap_work || examples >= 4 * measured_at)) return true;
  return static_cast<double>(examples - measured_at) >=
         (rows + overhead_rows) *
             (watched_ ? examples_per_watched_row : examples_per_unwatched_row);
}

void CurveRecorder::add_point(HistoryPoint point, std::int64_t examples, bool is_last) {
  if (is_last || is_due(examples)) {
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
