#include "training/trainer.h"

#include <Eigen/Core>
#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>

#include "common/limits.h"
#include "common/random.h"
#include "common/settings.h"

namespace netling {

namespace {

constexpr const char* average_prefix = "average.";
constexpr const char* lead_prefix = "lead.";

void check_trainable(const Settings& layers, const OptimizerSettings& optimizer) {
  for (int index = 0; index < layers.size(); ++index) {
    const Settings layer = layers[index];
    if (optimizer.mutates() && layer.type() != "dense" && layer.type() != "flatten") {
      layer.refuse({"mutation trains dense layers only."},
                   {"Remove this ", layer.type(), " layer, or choose another optimizer."});
    }
    if (layer.has("layers")) check_trainable(layer["layers"], optimizer);
    if (optimizer.mutates() || !layer.has("activation")) continue;
    const Settings activation = layer["activation"];
    for (int unit = 0; unit < activation.size(); ++unit) {
      const Settings name = activation.is_list() ? activation[unit] : activation;
      if (name.text() != "step") continue;
      name.refuse({"step has no slope, so ", optimizer.type, " cannot train it."},
                  {"Set the optimizer to {\"type\": \"mutation\"}, or use sigmoid."});
    }
  }
}

}  // namespace

void check_trainable(const Recipe& recipe) {
  check_trainable(Settings(recipe.layers(), "layers"), recipe.optimizer);
}

Trainer::Trainer(Network& network, const Examples& examples, std::span<const Row> rows,
                 const Recipe& recipe, std::span<const float> class_weights)
    : network_(network),
      examples_(examples),
      rows_(rows.begin(), rows.end()),
      class_weights_(class_weights.begin(), class_weights.end()),
      seed_(static_cast<std::uint64_t>(recipe.seed)),
      schedule_(recipe),
      averaging_(static_cast<float>(recipe.averaging)),
      order_(rows_) {
  if (rows.empty()) refuse(code::bad_data, {"There are no rows to train on."});
  check_trainable(recipe);
  if (recipe.optimizer.mutates()) {
    mutator_.emplace(network, recipe);
  } else {
    optimizer_.emplace(network.graph(), network.parameters(), recipe);
  }
  gradients_.resize(network.graph().learned_size());
  if (averaging_ > 0) {
    // Embedding tables come last. They are left out, or each step would pass over all of them.
    const ParameterGroup& last = network.graph().groups.back();
    average_.assign(network.parameters().begin(),
                    network.parameters().begin() + (last.is_sparse ? last.first : last.end));
  }
  for (const LayerPlan& layer : network.graph().plan) {
    cost_per_row_ +=
        static_cast<double>(layer.parameters * layer.output.pixels() * layer.output.rows() +
                            2 * element_cost * layer.output.size()) +
        layer.bag_cost;
  }
  configure(recipe);
}

void Trainer::configure(const Recipe& recipe) {
  assert(mutator_.has_value() == recipe.optimizer.mutates());
  const int batch_size =
      mutator_ ? row_count() : static_cast<int>(std::min<double>(recipe.batch_size, row_count()));
  for (Value value = 0; value <= network_.graph().last(); ++value) {
    const Node& node = network_.graph().nodes[value];
    if (batch_size > 1 || !node.operation || !node.operation->compares_rows()) continue;
    const LayerPlan* const layer = layer_of(network_.graph().plan, value);
    refuse_at(code::bad_recipe, {"batchSize"},
              {layer != nullptr ? layer->place() : "the network",
               " compares the rows of a batch, and each batch would have one."},
              {"Use a batchSize of 2 or more, or remove that layer."});
  }
  if (!executor_ || batch_size > executor_->capacity()) {
    executor_ = std::make_unique<Executor>(network_.graph(), executor_options(batch_size));
  }
  holds_all_rows_ = false;
  if (optimizer_) optimizer_->configure(recipe);
  if (mutator_) mutator_->configure(recipe);
  schedule_ = Schedule(recipe);
  batch_size_ = batch_size;
  shuffles_ = recipe.shuffle;
}

std::int64_t Trainer::steps_per_epoch() const { return divide_up(row_count(), batch_size_); }

std::int64_t Trainer::steps_left_in_epoch() const {
  return divide_up(row_count() - static_cast<int>(position_.row), batch_size_);
}

int Trainer::next_count() const {
  return std::min(batch_size_, row_count() - static_cast<int>(position_.row));
}

float Trainer::learning_rate() const {
  if (schedule_.is_constant()) return schedule_.base_rate();
  const auto epochs_at = [&](std::int64_t row) {
    return static_cast<double>(position_.epoch) + static_cast<double>(row) / row_count();
  };
  return schedule_.rate(epochs_at(position_.row), epochs_at(position_.row + next_count()));
}

std::span<const Row> Trainer::next_rows() {
  const int count = next_count();
  if (!shuffles_ || count == row_count()) return std::span(rows_).subspan(position_.row, count);
  if (ordered_epoch_ != position_.epoch) {
    ordered_epoch_ = position_.epoch;
    order_ = rows_;
    Random(seed_, Stream::shuffle, position_.epoch).shuffle(std::span(order_));
  }
  return std::span(order_).subspan(position_.row, count);
}

Executor::Options Trainer::executor_options(int capacity) {
  return {.capacity = capacity,
          .threads = network_.pass().pool->threads(),
          .passes = network_.passes(),
          .parameters = network_.parameters(),
          .gradients = gradients_,
          .trains = true};
}

void Trainer::load(Executor& executor, ThreadPool& pool, std::span<const Row> rows) const {
  executor.load(pool, examples_, rows);
  executor.answers.load(examples_, rows, class_weights_);
}

Pass Trainer::pass(int rows) {
  Pass pass = network_.pass(thread_choice_.shares());
  pass.rows = rows;
  pass.training = true;
  pass.seed = seed_;
  pass.step = position_.step;
  return pass;
}

float Trainer::find_gradients(const Executor& executor, const Pass& pass) {
  executor.forward(pass);
  const float loss = executor.answers.loss(*pass.pool);
  executor.backward(pass);
  return loss;
}

float Trainer::share_in_average(float usual) const {
  // At first it keeps less, so that it soon forgets the initial weights.
  const auto steps = static_cast<float>(position_.step);
  return std::max(usual, averages_from_start_ ? 0 : 1 / (1 + 0.3F * steps));
}

void Trainer::update_average() {
  const float share = share_in_average(1 - averaging_);
  auto average = Eigen::VectorXf::MapAligned(average_.data(), std::ssize(average_));
  average +=
      share * (Eigen::VectorXf::MapAligned(network_.parameters().data(), average.size()) - average);
}

void Trainer::swap_average() {
  std::swap_ranges(average_.begin(), average_.end(), network_.parameters().begin());
}

void Trainer::move_on() {
  if (!average_.empty()) update_average();
  const int count = next_count();
  ++position_.step;
  position_.examples += count;
  position_.row += count;
  if (position_.row == row_count()) {
    ++position_.epoch;
    position_.row = 0;
  }
}

float Trainer::step(Pass& run) {
  run.rows = next_count();
  run.step = position_.step;
  // Each epoch cuts a text in other places.
  const bool is_text = examples_.windows != nullptr;
  if (is_text) examples_.turn = Random(seed_, Stream::other, position_.epoch).uniform();
  if (!holds_all_rows_ || is_text) load(*executor_, *run.pool, next_rows());
  holds_all_rows_ = run.rows == row_count();
  if (!optimizer_) return mutator_->step(*executor_, run, learning_rate());
  return descend(run, learning_rate());
}

float Trainer::descend(Pass& run, float rate) {
  optimizer_->prepare(position_.step, rate);
  run.updates = optimizer_->fused_updates();
  const float loss = find_gradients(*executor_, run);
  optimizer_->apply(*run.pool, gradients_, run.updates != nullptr);
  return loss;
}

double Trainer::take_steps(std::int64_t steps) {
  Pass run = pass(0);
  double total = 0;
  for (; steps > 0 && std::isfinite(total); --steps) {
    last_loss_ = step(run);
    total += static_cast<double>(last_loss_) * run.rows;
    move_on();
  }
  return total;
}

double Trainer::advance(std::int64_t steps) {
  using Clock = std::chrono::steady_clock;
  // About half a millisecond of steps at a time. Browsers swap in optimised code only between
  // calls.
  constexpr double run_cost = 4e6;
  const double step_cost = cost_per_row_ * batch_size_ + 1000;
  const auto run_length = static_cast<std::int64_t>(std::ceil(run_cost / step_cost));
  const bool times = network_.pass().pool->shares(static_cast<std::int64_t>(3 * step_cost));

  const std::int64_t examples_before = position_.examples;
  double total = 0;
  for (; steps > 0 && std::isfinite(total); steps -= run_length) {
    const std::int64_t done = position_.examples;
    const auto start = times ? Clock::now() : Clock::time_point();
    total += take_steps(std::min(steps, run_length));
    if (!times) continue;
    thread_choice_.record(position_.examples - done,
                          std::chrono::duration<double>(Clock::now() - start).count());
  }
  const auto examples = static_cast<double>(position_.examples - examples_before);
  return mutator_ || examples == 0 ? last_loss_ : total / examples;
}

Executor Trainer::inspect(std::span<const Row> rows) {
  if (rows.empty()) refuse(code::bad_argument, {"There are no rows."}, {"Give at least one."});
  for (const Row row : rows) {
    if (row < examples_.count) continue;
    refuse(code::bad_argument,
           {"There is no row ", row, ": the last is ", examples_.count - 1, "."});
  }
  Executor::Options options = executor_options(static_cast<int>(rows.size()));
  options.passes.work_in_place = false;
  Executor executor(network_.graph(), options);
  load(executor, *network_.pass().pool, rows);
  return executor;
}

std::vector<Tensor> Trainer::gradients(std::span<const Row> rows) {
  const Executor executor = inspect(rows);
  const Buffer before = network_.parameters();  // batch normalisation moves its statistics
  const Buffer pending = gradients_;            // embedding tables add to theirs
  find_gradients(executor, pass(static_cast<int>(rows.size())));
  std::ranges::copy(before, network_.parameters().begin());
  std::vector<Tensor> tensors;
  network_.graph().read(gradients_, "", tensors);
  std::ranges::copy(pending, gradients_.begin());
  return tensors;
}

Trace Trainer::trace(std::span<const Row> rows, bool apply) {
  if (rows.empty()) rows = next_rows();
  const std::int64_t connections = Neurons(network_).connection_count();
  if (connections * std::ssize(rows) > limits::viewed_connections) {
    refuse(code::over_limit,
           {"A trace of ", rows.size(), " rows through ", connections, " connections is past the ",
            "limit of ", limits::viewed_connections, " in all."},
           {"Trace fewer rows."});
  }
  const Executor executor = inspect(rows);
  const Pass run = pass(static_cast<int>(rows.size()));
  const float rate = learning_rate();
  Snapshot before;
  save(before);
  const std::optional<Mutator> mutator_before = mutator_;

  float loss = 0;
  Buffer gradients(gradients_.size());
  if (optimizer_) {
    // The unfused step, which leaves every gradient to be read.
    optimizer_->prepare(position_.step, rate);
    loss = find_gradients(executor, run);
    gradients = gradients_;
    optimizer_->apply(*run.pool, gradients_, false);
  } else {
    executor.forward(run);
    loss = executor.answers.loss();
    Pass on_all_rows = run;
    step(on_all_rows);
  }
  executor.finish(run);
  move_on();

  Trace trace =
      describe_step(network_, {executor, rows, before.numbers, gradients, network_.parameters()});
  trace.loss = loss;
  trace.learning_rate = rate;
  trace.mutation = last_mutation();
  if (!apply) {
    restore(before);
    if (mutator_before) mutator_.emplace(*mutator_before);
  }
  return trace;
}

std::optional<Mutation> Trainer::last_mutation() const {
  return mutator_ ? mutator_->last() : std::nullopt;
}

bool Trainer::is_finite() const {
  return network_.is_finite() && (!optimizer_ || optimizer_->is_finite());
}

void Trainer::save(Snapshot& snapshot) const {
  const Buffer& parameters = network_.parameters();
  const std::span<const float> state = optimizer_ ? optimizer_->state() : std::span<const float>();
  snapshot.position = position_;
  snapshot.numbers.reserve(parameters.size() + average_.size() + state.size());
  snapshot.numbers.assign(parameters.begin(), parameters.end());
  snapshot.numbers.insert(snapshot.numbers.end(), average_.begin(), average_.end());
  snapshot.numbers.insert(snapshot.numbers.end(), state.begin(), state.end());
}

void Trainer::restore(const Snapshot& snapshot) {
  Buffer& parameters = network_.parameters();
  const std::span numbers(snapshot.numbers);
  std::ranges::copy(numbers.first(parameters.size()), parameters.begin());
  std::ranges::copy(numbers.subspan(parameters.size(), average_.size()), average_.begin());
  if (optimizer_) {
    std::ranges::copy(numbers.last(optimizer_->state().size()), optimizer_->state().begin());
  }
  if (mutator_) mutator_->forget();
  lead_.clear();
  position_ = snapshot.position;
  executor_->clear();
  holds_all_rows_ = false;
}

std::vector<Tensor> Trainer::state() const {
  std::vector<Tensor> tensors;
  if (optimizer_) optimizer_->read_state(tensors);
  network_.graph().read(average_, average_prefix, tensors);
  network_.graph().read(lead_, lead_prefix, tensors);
  return tensors;
}

void Trainer::resume(std::span<const Tensor> state, const Position& position) {
  constexpr std::int64_t most = std::int64_t{1} << 53;
  const auto counts = {position.step, position.epoch, position.row, position.examples};
  if (std::min(counts) < 0 || std::max(counts) > most || position.row >= row_count() ||
      (mutator_ && position.row != 0)) {
    refuse(code::bad_model, {"The saved position does not fit these training rows."});
  }
  if (optimizer_) optimizer_->write_state(state);
  if (!average_.empty()) network_.graph().write(state, average_prefix, average_);
  lead_.assign(under_prefix(lead_prefix, state).empty() ? 0 : average_.size(), 0);
  if (!lead_.empty()) network_.graph().write(state, lead_prefix, lead_);
  if (mutator_) mutator_->forget();
  position_ = position;
  holds_all_rows_ = false;
}

}  // namespace netling
