#include "model/decoding.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "tasks/multi_label.h"

namespace netling {
namespace {

void to_two_classes(Predictions& predictions) {
  std::vector<float>& numbers = predictions.probabilities;
  numbers.resize(2 * predictions.count);
  for (std::size_t row = predictions.count; row-- > 0;) {
    const float positive = std::clamp(numbers[row], 0.0F, 1.0F);
    numbers[2 * row] = 1 - positive;
    numbers[2 * row + 1] = positive;
  }
  predictions.width = 2;
}

void to_shares(std::span<float> outputs) {
  const auto largest = std::ranges::max_element(outputs);
  float sum = 0;
  for (float& output : outputs) sum += output = std::max(output, 0.0F);
  if (sum == 0) sum = *largest = 1;
  for (float& output : outputs) output /= sum;
}

void to_own_units(Predictions& predictions, const Encoder& encoder) {
  std::vector<float>& outputs = predictions.probabilities;
  predictions.values.resize(outputs.size());
  for (std::size_t at = 0; at < outputs.size(); ++at) {
    predictions.values[at] = encoder.unscale(static_cast<int>(at % predictions.width), outputs[at]);
  }
  outputs.clear();
}

template <class Number>
void add_each(const std::vector<Number>& numbers, std::vector<Number>& sums) {
  assert(numbers.size() == sums.size());
  for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += numbers[at];
}

}  // namespace

void temper(std::span<float> probabilities, float temperature) {
  // Counted from the largest, so that a low temperature cannot round them all to 0.
  const float largest = std::ranges::max(probabilities);
  float sum = 0;
  for (float& one : probabilities) sum += one = std::exp(std::log(one / largest) / temperature);
  for (float& one : probabilities) one /= sum;
}

Decoding::Decoding(std::span<const Graph* const> members, Encoder encoder, float temperature)
    : encoder_(std::move(encoder)), temperature_(temperature) {
  assert(!members.empty() && temperature > 0);
  const TaskType& task = task_type(encoder_.task());
  for (const Graph* graph : members) {
    Member& member = each_.emplace_back(Member{graph->output().shape.size()});
    const Operation::Shared& last = graph->nodes.back().operation;
    const auto step = task.member_step(member.outputs, last && last->kind() == "softmax");
    if (step) member.steps.push_back(*step);
  }
  if (members.size() > 1) joint_.push_back(Step::mean);
  if (temperature == 1) return;
  const auto has_one_output = [](const Member& member) { return member.outputs == 1; };
  task.add_tempering(joint_, temperature, std::ranges::any_of(each_, has_one_output));
}

void Decoding::take_member_steps(int member, Predictions& own) const {
  own.width = each_[member].outputs;
  own.count = own.probabilities.size() / own.width;
  for (const Step step : member_steps(member)) take(step, own);
}

void Decoding::add(const Predictions& own, Predictions& sums) {
  add_each(own.probabilities, sums.probabilities);
  if (own.probabilities.empty()) add_each(own.values, sums.values);
}

void Decoding::take_joint_steps(Predictions& sums) const {
  for (const Step step : joint_) take(step, sums);
}

Predictions Decoding::decode_member(int member, std::vector<float> outputs) const {
  Predictions predictions;
  predictions.probabilities = std::move(outputs);
  take_member_steps(member, predictions);
  return predictions;
}

Predictions Decoding::decode(const OutputsOf& outputs_of) const {
  Predictions sums = decode_member(0, outputs_of(0));
  for (int member = 1; member < std::ssize(each_); ++member) {
    add(decode_member(member, outputs_of(member)), sums);
  }
  take_joint_steps(sums);
  return sums;
}

void Decoding::take(Step step, Predictions& predictions) const {
  const auto row = [&](std::size_t at) {
    return std::span(predictions.probabilities).subspan(at * predictions.width, predictions.width);
  };
  switch (step) {
    case Step::two_classes:
      return to_two_classes(predictions);
    case Step::shares:
      for (std::size_t at = 0; at < predictions.count; ++at) to_shares(row(at));
      return;
    case Step::unscale:
      return to_own_units(predictions, encoder_);
    case Step::clamp:
      return clamp_labels(predictions.probabilities);
    case Step::label_temperature:
      return temper_labels(predictions.probabilities, temperature_);
    case Step::mean:  // of the sums that decode() took
      for (float& sum : predictions.probabilities) sum /= static_cast<float>(each_.size());
      for (double& sum : predictions.values) sum /= static_cast<double>(each_.size());
      return;
    case Step::floor:
      for (float& one : predictions.probabilities) one = std::max(one, least_probability);
      return;
    case Step::temperature:
      for (std::size_t at = 0; at < predictions.count; ++at) temper(row(at), temperature_);
      return;
  }
}

}  // namespace netling
