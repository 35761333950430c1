// Learning from a stream of rows, from Run down to Trainer.

#include "training/learning.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "training/run.h"

namespace netling {
namespace {

/// A schedule may end at 0, and a stream has no end.
constexpr double least_rate_share = 0.25;

/// Steps on single rows are noisy, so the model is their average over about this many. More would
/// follow a change later, and gains no more on the tables of `npm run bench -- --from`.
constexpr float averaged_rows = 200;

/// The rate for one row at a time that moves the weights as far, row for row, as the run's rate
/// does in its batches: in proportion for gradient descent, and by the root for adaptive rules.
float rate_for_one_row(const Recipe& recipe, double epoch, int batch_size) {
  const Schedule schedule(recipe);
  const double warmed = std::max(epoch, recipe.schedule.warmup);
  const double rate =
      std::max<double>(schedule.rate(warmed, warmed), least_rate_share * schedule.base_rate());
  const bool is_adaptive = recipe.optimizer.beta2 || recipe.optimizer.smoothing;
  return static_cast<float>(rate / (is_adaptive ? std::sqrt(batch_size) : batch_size));
}

void check_learns_by_row(Training& training) {
  if (training.data().encoded.answered.empty()) {
    refuse(code::bad_argument, {"This run does not learn from rows with answers."},
           {"Go on from its model with the option from."});
  }
  if (training.recipe().optimizer.mutates()) {
    refuse_at(code::bad_recipe, {"optimizer"},
              {"mutation judges each change on all rows, so it cannot learn from one."},
              {"Use another optimiser."});
  }
  const Graph& graph = training.ensemble().first().network().graph();
  for (Value value = 0; value <= graph.last(); ++value) {
    const Operation::Shared& operation = graph.nodes[value].operation;
    if (!operation || !operation->compares_rows()) continue;
    const LayerPlan* const layer = layer_of(graph.plan, value);
    refuse_at(code::bad_recipe, {layer != nullptr ? layer->place() : "layers"},
              {"compares the rows of a batch, so it cannot learn from one."},
              {"Use layerNorm in its place."});
  }
}

}  // namespace

void Trainer::learn(const Examples& examples, Row row, float rate) {
  Pass run = pass(1);
  executor_->load(*run.pool, examples, {&row, 1});
  executor_->answers.load(examples, {&row, 1}, class_weights_);
  holds_all_rows_ = false;
  lead_.resize(average_.size());
  auto weights = Eigen::VectorXf::MapAligned(network_.parameters().data(), std::ssize(lead_));
  auto lead = Eigen::VectorXf::MapAligned(lead_.data(), weights.size());
  weights += lead;
  lead = weights - lead;  // for now, the average
  descend(run, rate);
  lead = (1 - share_in_average(1 / averaged_rows)) * (weights - lead);
  weights -= lead;
  if (!average_.empty()) update_average();
  ++position_.step;
}

void Trainer::restart_average() {
  std::copy_n(network_.parameters().begin(), average_.size(), average_.begin());
}

void Member::learn(const Examples& examples, Row row) {
  trainer_.learn(examples, row,
                 rate_for_one_row(model_.settings(), moment().epoch, trainer_.batch_size()));
}

void Member::end_learning() {
  validated_ = {};
  // Training that is taken up again goes on from these weights.
  if (is_done_) trainer_.restart_average();
}

void Training::take_up_learning(std::int64_t rows) {
  course_->departures.streamed += rows;
  course_->evaluator.forget_outcomes();
  course_->model.extras().intervals.reset();
}

RowLearner::RowLearner(Training& training, const Dataset& rows) {
  check_learns_by_row(training);
  encoded_ = training.data().setup.encoder.encode_with_answers(rows);
  for (Row row = 0; row < encoded_.count; ++row) {
    if (row < encoded_.answered.size() && encoded_.answered[row] == row) continue;
    refuse(code::bad_data,
           {"Row ", row + 1, " has no target, or a class that the run does not have."},
           {"Leave it out. Nothing was learnt."});
  }
  training.choose();
  losses_.reserve(encoded_.count);
}

bool RowLearner::advance(Training& training, double seconds) {
  const TimeLimit limit(seconds);
  training.ensemble().recall();
  Model& model = training.model();
  const auto& members = training.ensemble().members();
  std::vector<Trainer::Snapshot> before(members.size());
  for (std::size_t at = 0; at < members.size(); ++at) members[at]->trainer().save(before[at]);

  const Examples examples = encoded_.examples();
  const std::size_t first = losses_.size();
  while (losses_.size() < encoded_.count) {
    const auto row = static_cast<Row>(losses_.size());
    losses_.push_back(model.answer(examples, {&row, 1}, model.answering()).loss);
    if (!std::isfinite(losses_.back())) break;
    for (const auto& member : members) member->learn(examples, row);
    if (limit.share_used() >= 1) break;
  }

  const auto is_finite = [](const auto& member) { return member->trainer().is_finite(); };
  if (!std::isfinite(losses_.back()) || !std::ranges::all_of(members, is_finite)) {
    for (std::size_t at = 0; at < members.size(); ++at) members[at]->trainer().restore(before[at]);
    refuse(code::diverged,
           {"The numbers stopped being finite by row ", losses_.size(), ", so the rows from ",
            first + 1, " on were not learnt."},
           {"Check that row, or lower the learning rate."}, {"optimizer.learningRate"});
  }
  for (const auto& member : members) member->end_learning();
  training.take_up_learning(static_cast<std::int64_t>(losses_.size() - first));
  return losses_.size() < encoded_.count;
}

std::vector<double> Run::learn(const Dataset& rows) {
  RowLearner learner(*training_, rows);
  learner.advance(*training_, no_time_limit);
  return learner.losses();
}

}  // namespace netling
