#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "layers/builder.h"
#include "network/neurons.h"
#include "support/rig.h"

// The exports' tests compare these operations with PyTorch.
namespace netling::testing {
namespace {

/// Of five inputs: one with many bins, a plain one, one with an exact value, and one of two values.
Inputs described_inputs() {
  Inputs inputs(Shape::flat(5));
  inputs.numbers = {
      {0, "age", 0.25F, 2, {-2, -1.5F, -1, -0.25F, 0.5F, 0.75F, 1, 2}},
      {3, "fee", -0.5F, 0.5F, {0.5F, 1, 3}, {{1, 1e-3F}}},
      {4, "flag", 0, 1},
  };
  return inputs;
}

Json embedding_recipe(const char* numbers) {
  Json recipe = Json::parse(R"({"layers": [{"type": "dense", "units": 6, "activation": "tanh"},
                                           {"type": "dense", "units": 1}]})");
  recipe["embeddings"]["numbers"] = numbers;
  return resolved_recipe(recipe);
}

Graph embedding_graph(const char* numbers, int member = 0) {
  const Json recipe = embedding_recipe(numbers);
  return lower(described_inputs(), Settings(recipe), {}, member);
}

Sample with_exact_values() {
  Sample sample = random_sample(Shape::flat(5), 30, 1);
  for (std::size_t row = 0; row < 30; row += 3) sample.inputs[row * 5 + 3] = 1;
  return sample;
}

/// What the first layer reads of each row, after a few steps have moved every weight.
std::vector<std::vector<float>> first_layer_inputs(Rig& rig) {
  rig.trainer().advance(5);
  const Graph& graph = rig.network.graph();
  const int rows = static_cast<int>(rig.rows.size());
  const Executor executor(graph, {.capacity = rows, .parameters = rig.network.parameters()});
  Pass pass = rig.network.pass();
  pass.rows = rows;
  executor.load(*pass.pool, rig.examples, rig.rows);
  executor.forward(pass);
  const Matrix& read = executor.flow(graph.plan[0].first).input();
  std::vector<std::vector<float>> inputs(rows);
  for (int row = 0; row < rows; ++row) inputs[row].assign(read.row(row), read.row(row) + 13);
  return inputs;
}

/// Compares with the formulas written out, given one `part` of the embedding of a `number` at `x`.
template <class Embedding>
void check_formulas(Rig& rig, Embedding embedding) {
  const std::vector<std::vector<float>> actual = first_layer_inputs(rig);
  const std::vector<float> scales = rig.tensor("numbers.scale.weight");
  const std::vector<float> exact = rig.tensor("numbers.exact.weight");
  CHECK(std::ranges::count(exact, 0.0F) == 0);
  const Inputs inputs = described_inputs();
  for (std::size_t row = 0; row < actual.size(); ++row) {
    const std::span given = std::span(rig.sample.inputs).subspan(row * 5, 5);
    std::vector<float> expected(given.begin(), given.end());
    for (int number = 0; number < 3; ++number) {
      const NumberInput& input = inputs.numbers[number];
      const float x = given[input.place];
      const float z = (x - input.median) / input.spread;
      expected[input.place] = z / std::sqrt(1 + z * z / 9);
      for (int part = 0; part < 4 && number < 2; ++part) {
        expected.push_back(embedding(input.knots, number, part, x) +
                           (number == 1 && x == 1 ? exact[part] : 0));
      }
    }
    for (std::size_t at = 0; at < expected.size(); ++at) expected[at] *= scales[at];
    check_close(actual[row], expected, 1e-5);  // float32 sums in another order
  }
}

const Json brisk_steps = Json::parse(R"({"optimizer": {"type": "adam", "learningRate": 0.02}})");

TEST_CASE("a piecewise-linear embedding sums the weights of the bins between 0 and the number") {
  Rig rig(embedding_graph("piecewiseLinear"), brisk_steps, with_exact_values());
  check_formulas(rig, [&](const std::vector<float>& knots, int number, int part, float x) {
    const std::vector<float> weights = rig.tensor("numbers.embedding.weight");
    const std::size_t bins = knots.size() - 1;
    float sum = 0;
    for (std::size_t bin = 0; bin < bins; ++bin) {
      const auto fill = [&](float of) {
        return std::clamp((of - knots[bin]) / (knots[bin + 1] - knots[bin]), 0.0F, 1.0F);
      };
      sum += (fill(x) - fill(0)) * weights[(part * 2 + number) * 7 + bin];
    }
    return sum / std::sqrt(static_cast<float>(bins));
  });
}

TEST_CASE("a periodic embedding sums cosines of the number, kept within its range") {
  Rig rig(embedding_graph("periodic"), brisk_steps, with_exact_values());
  const auto embedding = [&](const std::vector<float>& knots, int number, int part, float x) {
    const std::vector<float> weights = rig.tensor("numbers.embedding.weight");
    const std::vector<float> frequencies = rig.tensor("numbers.embedding.frequency");
    const std::vector<float> phases = rig.tensor("numbers.embedding.phase");
    double sum = 0;
    for (int wave = number * 16; wave < number * 16 + 16; ++wave) {
      const double turns =
          frequencies[wave] * std::clamp(x, knots.front(), knots.back()) + phases[wave];
      sum += std::cos(2 * std::numbers::pi * turns) * weights[part * 32 + wave];
    }
    return static_cast<float>(sum);
  };
  check_formulas(rig, embedding);
}

TEST_CASE("embeddings of numbers have the gradients of finite differences") {
  for (const char* numbers : {"piecewiseLinear", "periodic"}) {
    for (const bool in_place : {true, false}) {
      Rig rig(embedding_graph(numbers), brisk_steps, with_exact_values(),
              {.work_in_place = in_place});
      check_finite_differences(rig);
    }
  }
}

TEST_CASE("an embedding's bins that no row reaches keep their weights") {
  Sample sample = with_exact_values();
  for (std::size_t row = 0; row < 30; ++row) sample.inputs[row * 5] = std::sin(row * 1.0F) * 0.7F;
  Rig rig(embedding_graph("piecewiseLinear"), brisk_steps, std::move(sample));
  const std::vector<float> before = rig.tensor("numbers.embedding.weight");
  rig.trainer().advance(5);
  const std::vector<float> after = rig.tensor("numbers.embedding.weight");
  for (int bin = 0; bin < 7; ++bin) CHECK((before[bin] != after[bin]) == (bin >= 2 && bin <= 4));
}

TEST_CASE("embeddings of numbers stay finite on the largest inputs") {
  for (const char* numbers : {"piecewiseLinear", "periodic"}) {
    const Sample far{Shape::flat(5), {3e38F, 0, 0, -3e38F, 3e38F}, {}, {0}};
    Rig rig(embedding_graph(numbers), brisk_steps, far);
    CHECK(std::isfinite(rig.trainer().advance(2)));
    CHECK(rig.trainer().is_finite());
  }
}

TEST_CASE("embeddings of numbers give the same bits on any number of threads") {
  const Sample sample = random_sample(Shape::flat(5), 3000, 1);
  for (const char* numbers : {"piecewiseLinear", "periodic"}) {
    const auto trained = [&](int threads) {
      Json recipe = embedding_recipe(numbers);
      recipe["batchSize"] = "all";
      const Rig rig(recipe, sample);
      ThreadPool pool(threads);
      Network network(described_inputs(), recipe, {}, &pool);
      Trainer(network, rig.examples, rig.rows, read_recipe(recipe)).advance(2);
      return network.parameters();
    };
    CHECK(trained(1) == trained(3));
  }
}

TEST_CASE("an embedding's inputs follow the plain ones, as named neurons of the first layer") {
  Network network(described_inputs(), embedding_recipe("piecewiseLinear"));
  const std::vector<std::string>& names = network.graph().embedding_names;
  REQUIRE(names.size() == 8);
  CHECK(names.front() == "age embedding 1");
  CHECK(names.back() == "fee embedding 4");

  Neurons neurons(network);
  CHECK(neurons.layer_size(0) == 13);
  neurons.set_weight("x1", "h1.1", 0.5F);
  const std::vector<Tensor> tensors = network.tensors();
  const Tensor& first = *std::ranges::find(tensors, "layers.0.weight", &Tensor::name);
  CHECK(first.shape == std::vector{6, 13});
  CHECK(first.values[0] == 0.5F);
}

TEST_CASE("mixed embeddings are periodic in every fourth member, and none leaves the layers bare") {
  for (int member = 0; member < 8; ++member) {
    CHECK(embedding_graph("mixed", member).nodes[1].operation->kind() ==
          (member % 4 == 3 ? "periodic" : "piecewiseLinear"));
  }
  CHECK(embedding_graph("none").nodes[1].operation->kind() == "linear");
  CHECK(refusal_of(R"({"embeddings": {}, "layers": [{"type": "dense", "units": 1}]})",
                   Shape::image(4, 4, 1))
            .starts_with("bad-recipe: embeddings.numbers: is for tables"));
}

}  // namespace
}  // namespace netling::testing
