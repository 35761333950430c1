#include "support/rig.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/random.h"

namespace netling::testing {

Inputs Sample::described() const {
  Inputs described(shape);
  described.choices = choices;
  described.predicts_next = predicts_next;
  return described;
}

Sample random_sample(Shape shape, int rows, int targets) {
  Random random(1);
  Sample sample{shape, std::vector<float>(rows * shape.size())};
  sample.targets.resize(rows * targets);
  for (float& input : sample.inputs) input = random.normal();
  for (float& target : sample.targets) target = random.normal();
  for (int row = 0; row < rows && shape.is_sequence(); ++row) {
    sample.lengths.push_back(row == 0 ? shape.steps
                                      : 1 + static_cast<int>(random.below(shape.steps)));
  }
  return sample;
}

Sample random_text(int steps, int choices, int rows, int targets) {
  Sample sample = random_sample(Shape::sequence(steps, 1), rows, targets);
  Random random(2);
  for (float& input : sample.inputs) input = static_cast<float>(random.below(choices));
  sample.choices = choices;
  return sample;
}

Sample spaced_sample(Shape shape, std::size_t spacing, int rows) {
  Sample sample = random_sample(shape, rows, 3);
  for (std::size_t at = 0; at < sample.inputs.size(); ++at) {
    if (at % spacing != 0) sample.inputs[at] = 0;
  }
  return sample;
}

Json resolved_recipe(const Json& recipe) {
  Json stated = {{"epochs", 10}, {"shuffle", false}};
  stated.update(recipe);
  Json result = check_recipe(stated);
  if (!result.contains("loss")) result["loss"] = default_loss(result["layers"].back());
  return result;
}

const Registry& own_functions() {
  using Numbers = std::span<const float>;
  static const Registry registry =
      Registry()
          .add_activation(
              "softplus", [](float sum) { return std::log1p(std::exp(sum)); },
              [](float sum) { return 1 / (1 + std::exp(-sum)); })
          .add_input_function(
              "sineSum",
              [](Numbers inputs, Numbers weights) {
                float sum = 0;
                for (std::size_t at = 0; at < inputs.size(); ++at) {
                  sum += weights[at] * std::sin(inputs[at]);
                }
                return sum;
              },
              [](Numbers inputs, Numbers weights, std::span<float> by_input,
                 std::span<float> by_weight) {
                for (std::size_t at = 0; at < inputs.size(); ++at) {
                  by_input[at] = weights[at] * std::cos(inputs[at]);
                  by_weight[at] = std::sin(inputs[at]);
                }
              });
  return registry;
}

Rig::Rig(const Json& recipe, Sample given, Passes passes)
    : recipe(resolved_recipe(recipe)),
      sample(std::move(given)),
      network(sample.described(), this->recipe, own_functions(), nullptr, passes) {
  view_sample();
}

Rig::Rig(Graph graph, const Json& training, Sample given, Passes passes)
    : recipe(training), sample(std::move(given)), network(std::move(graph), 1, nullptr, passes) {
  // A recipe has layers, which the trainer only checks against the optimiser.
  recipe["layers"] = Json::parse(R"([{"type": "dense", "units": 1}])");
  recipe = resolved_recipe(recipe);
  view_sample();
}

void Rig::view_sample() {
  examples = {.shape = sample.shape,
              .count = sample.inputs.size() / sample.shape.size(),
              .values = sample.inputs,
              .classes = sample.classes,
              .targets = sample.targets,
              .lengths = sample.lengths};
  rows.resize(examples.count);
  std::iota(rows.begin(), rows.end(), 0);
}

Trainer& Rig::trainer() {
  if (!trainer_)
    trainer_.emplace(network, examples, rows, read_recipe(recipe), sample.class_weights);
  return *trainer_;
}

void Rig::change(const char* setting, const Json& value) {
  Json changed = recipe;
  changed[Json::json_pointer(setting)] = value;
  trainer().configure(read_recipe(resolved_recipe(changed)));
  recipe = changed;
}

std::vector<float> Rig::outputs() {
  std::vector<float> values(rows.size() * network.output_size());
  network.predict(examples, rows, values);
  return values;
}

double Rig::loss() {
  std::vector<float> values(rows.size() * network.output_size());
  return network.evaluate(examples, rows, values);
}

std::vector<float> Rig::tensor(std::string_view name) const {
  for (const Tensor& tensor : network.tensors()) {
    if (tensor.name == name) return tensor.values;
  }
  FAIL("There is no tensor ", name);
  return {};
}

std::vector<float> Rig::numbers() const {
  std::vector<float> all;
  for (const Tensor& tensor : network.tensors()) {
    all.insert(all.end(), tensor.values.begin(), tensor.values.end());
  }
  return all;
}

void check_close(std::span<const float> actual, std::span<const float> expected, double tolerance) {
  REQUIRE(actual.size() == expected.size());
  REQUIRE(!actual.empty());
  std::size_t worst = 0;
  double largest_error = 0;
  for (std::size_t at = 0; at < actual.size() && !std::isnan(largest_error); ++at) {
    const double error = std::abs(actual[at] - expected[at]) / (1 + std::abs(expected[at]));
    if (error <= largest_error) continue;
    largest_error = error;
    worst = at;
  }
  INFO("number ", worst, " is ", actual[worst], ", and should be ", expected[worst]);
  CHECK(largest_error <= tolerance);
}

void check_finite_differences(Rig& rig) {
  // The loss is rounded to about 2e-7 of its size, which this step turns into 1e-4 of a slope.
  constexpr float step = 1.0F / 512;
  constexpr double rounding = 3e-4;
  constexpr std::size_t most_checked = 12;  // in each tensor

  Trainer& trainer = rig.trainer();
  Trainer::Snapshot start;
  trainer.save(start);
  const std::vector<Tensor> tensors = rig.network.tensors();
  // A step reports the loss from before its update, with the same dropout mask every time.
  const auto loss_with = [&](const std::string& name, std::size_t at, float change) {
    std::vector<Tensor> moved = tensors;
    std::ranges::find(moved, name, &Tensor::name)->values[at] += change;
    rig.network.load(moved);
    const double loss = trainer.advance(1);
    trainer.restore(start);
    return loss;
  };

  const double loss = loss_with(tensors[0].name, 0, 0);
  const auto batch = std::min(rig.rows.size(), rig.recipe["batchSize"].get<std::size_t>());
  for (const Tensor& gradient : trainer.gradients(std::span(rig.rows).first(batch))) {
    const std::size_t size = gradient.values.size();
    for (std::size_t at = 0; at < size; at += size / most_checked + 1) {
      const double below = (loss - loss_with(gradient.name, at, -step)) / step;
      const double above = (loss_with(gradient.name, at, step) - loss) / step;
      // The true slope lies between those on either side, also where ReLU or a maximum bends.
      INFO(gradient.name, "[", at, "] is ", gradient.values[at], ", not ", below, " to ", above);
      CHECK(std::abs(gradient.values[at] - (below + above) / 2) <=
            std::abs(above - below) / 2 + rounding * (1 + loss));
    }
  }
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return join({error.code(), ": ", error.what()});
  }
  return "not refused";
}

std::string refusal_of(const char* recipe, Shape shape) {
  return refusal_of(recipe, random_sample(shape, 1, 1));
}

std::string refusal_of(const char* recipe, const Sample& sample) {
  return refusal_of([&] { Rig(recipe, sample).trainer(); });
}

}  // namespace netling::testing
