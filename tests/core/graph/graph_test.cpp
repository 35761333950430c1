// What a graph can do and no recipe asks for yet.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "layers/losses.h"
#include "ops/activation.h"
#include "ops/add.h"
#include "ops/batch_norm.h"
#include "ops/embedding.h"
#include "ops/linear.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

/// A graph under construction, whose loss is the squared error.
struct Sketch {
  Graph graph;

  [[nodiscard]] Layout layout(Value value) const { return graph.nodes[value].layout; }
  Value input(int size) { return graph.add_input(Layout::compact(Shape::flat(size))); }

  int weights(const std::string& name, int units, int inputs) {
    const float bound = 1 / std::sqrt(static_cast<float>(inputs));
    return graph.add_parameter({name, {units, inputs}, Parameter::Kind::weights, {-bound, bound}});
  }
  int biases(const std::string& name, int units) {
    return graph.add_parameter({name, {units}, Parameter::Kind::unpenalised, {-0.5F, 0.5F}});
  }
  std::vector<int> both(const std::string& name, int units, int inputs) {
    return {weights(name + ".weight", units, inputs), biases(name + ".bias", units)};
  }

  Value linear(Value from, const std::vector<int>& parameters) {
    const int units = graph.parameters[parameters[0]].shape[0];
    return graph.add(std::make_shared<ops::Linear>(layout(from), units), {from}, parameters);
  }
  Value linear(Value from, const std::string& name, int units) {
    return linear(from, both(name, units, layout(from).shape.channels));
  }
  Value tanh(Value from) {
    const Json name = "tanh";
    return graph.add(ops::activate(layout(from), {"tanh", Registry().activation(Settings(name))}),
                     {from}, {});
  }
  Value add(Value first, Value second) {
    return graph.add(ops::add(layout(first)), {first, second}, {});
  }

  template <class Change>
  void change(std::string_view prefix, Change change) {
    for (Parameter& parameter : graph.parameters) {
      if (parameter.name.starts_with(prefix)) change(parameter);
    }
  }

  Graph done() {
    graph.loss = {&loss_types().front()};
    graph.place_parameters();
    return graph;
  }
};

const Json& by_descent() {
  static const Json recipe =
      Json::parse(R"({"batchSize": 9, "optimizer": {"type": "sgd", "learningRate": 0.1}})");
  return recipe;
}

std::vector<float> gradient_of(Rig& rig, std::string_view name) {
  const std::vector<Tensor> gradients = rig.trainer().gradients(rig.rows);
  const auto found = std::ranges::find(gradients, name, &Tensor::name);
  return found != gradients.end() ? found->values : std::vector<float>();
}

/// Three linear operations, of which the first two are large enough for a fused update.
Sketch three_parts() {
  Sketch sketch;
  const Value first = sketch.tanh(sketch.linear(sketch.input(70), "a", 70));
  sketch.linear(sketch.tanh(sketch.linear(first, "b", 70)), "c", 3);
  return sketch;
}

TEST_CASE("the gradients of a value's uses add up, also through a view and within one node") {
  Sketch sketch;
  const Value sums = sketch.linear(sketch.input(3), "a", 5);
  const Value hidden = sketch.tanh(sums);
  const Value view = sketch.graph.add_view(hidden, sketch.layout(hidden));
  const Value left = sketch.linear(view, "b", 5);
  const Value right = sketch.linear(hidden, "c", 5);
  sketch.linear(sketch.add(sketch.add(left, left), sketch.add(right, sums)), "d", 2);
  Rig rig(sketch.done(), by_descent(), random_sample(Shape::flat(3), 9, 2));
  check_finite_differences(rig);
}

TEST_CASE("a graph takes several inputs, of which one is indices") {
  Sketch sketch;
  const Value numbers = sketch.input(4);
  const Value indices = sketch.graph.add_input(Layout::indices(2, 40));
  const int table = sketch.weights("table", 40, 2);
  sketch.add(numbers,
             sketch.graph.add(ops::embedding(sketch.layout(indices), 2), {indices}, {table}));
  const Graph graph = sketch.done();

  // Entry i is (i, −i). Entry 35 lies in the second panel, and is looked up twice.
  Tensor entries{"table", {40, 2}, {}};
  for (int entry = 0; entry < 40; ++entry) {
    for (const int sign : {1, -1}) entries.values.push_back(static_cast<float>(sign * entry));
  }
  Buffer parameters(graph.block_size());
  Buffer gradients(graph.learned_size(), 9);
  graph.write({&entries, 1}, "", parameters);
  Executor executor(
      graph, {.capacity = 2, .parameters = parameters, .gradients = gradients, .trains = true});

  const std::array<float, 8> given{1, 2, 3, 4, 5, 6, 7, 8};
  const std::array<float, 4> chosen{35, 0, 3, 35};
  const std::array<float, 8> zeros{};
  const std::array<Row, 2> rows{0, 1};
  const Examples examples{.shape = Shape::flat(4), .count = 2, .values = given, .targets = zeros};
  ThreadPool pool(1);
  executor.load(pool, examples, rows, numbers);
  executor.load(pool, {.shape = Shape::flat(2), .count = 2, .values = chosen}, rows, indices);
  executor.answers.load(examples, rows);
  const Pass pass{.pool = &pool, .rows = 2, .training = true};
  executor.forward(pass);
  const float* const outputs = executor.values(graph.last()).row(0);
  CHECK(std::vector(outputs, outputs + 8) == std::vector<float>{36, -33, 3, 4, 8, 3, 42, -27});

  CHECK(executor.answers.loss() == (1296 + 1089 + 9 + 16 + 64 + 9 + 1764 + 729) / 8.0F);
  executor.backward(pass);
  // Each output's gradient is 2 × output / 8.
  std::vector<float> expected(80);
  const auto expect = [&](std::size_t entry, float first, float second) {
    expected[2 * entry] = first / 4;
    expected[2 * entry + 1] = second / 4;
  };
  expect(0, 3, 4);
  expect(3, 8, 3);
  expect(35, 36 + 42, -33 - 27);
  CHECK(graph.parameters[table].read(gradients.data()) == expected);
  CHECK(executor.flow(indices).output_gradient.empty());
}

TEST_CASE("an embedding can share its table with the output") {
  Sketch sketch;
  const Value token = sketch.graph.add_input(Layout::indices(1, 5));
  const int table = sketch.weights("table", 5, 3);
  const Value looked_up =
      sketch.graph.add(ops::embedding(sketch.layout(token), 3), {token}, {table});
  sketch.linear(sketch.tanh(looked_up), {table, sketch.biases("bias", 5)});
  Sample sample = random_sample(Shape::flat(1), 9, 5);
  sample.inputs = {0, 4, 2, 2, 1, 3, 4, 0, 2};
  Rig rig(sketch.done(), by_descent(), sample);
  check_finite_differences(rig);
}

TEST_CASE("a shared weight is stored once, is not fused, and moves by the sum of its gradients") {
  Sketch sketch;
  const std::vector<int> shared = sketch.both("a", 70, 70);
  const Value first = sketch.tanh(sketch.linear(sketch.input(70), shared));
  sketch.linear(sketch.tanh(sketch.linear(first, shared)), "c", 3);
  const Sample sample = random_sample(Shape::flat(70), 9, 3);
  Rig rig(sketch.done(), by_descent(), sample);
  std::vector<Tensor> tensors = rig.network.tensors();
  REQUIRE(tensors.size() == 4);
  CHECK_FALSE(rig.network.graph().parameters[shared[0]].is_fused);

  Rig copies(three_parts().done(), by_descent(), sample);
  CHECK(copies.network.graph().parameters[0].is_fused);
  tensors.push_back({"b.weight", tensors[0].shape, tensors[0].values});
  tensors.push_back({"b.bias", tensors[1].shape, tensors[1].values});
  copies.network.load(tensors);
  rig.trainer().advance(1);
  for (const std::string part : {".weight", ".bias"}) {
    std::vector<float> expected = copies.tensor("a" + part);
    for (const char* use : {"a", "b"}) {
      const std::vector<float> gradient = gradient_of(copies, use + part);
      for (std::size_t at = 0; at < expected.size(); ++at) expected[at] -= 0.1F * gradient[at];
    }
    check_close(rig.tensor("a" + part), expected, 2e-7);  // a few roundings
  }
}

TEST_CASE("a frozen parameter never changes, and the gradient passes through it") {
  const Json recipe = Json::parse(R"({"batchSize": 9, "l2": 0.1, "optimizer": {"type": "adamw"}})");
  const Sample sample = random_sample(Shape::flat(70), 9, 3);
  Rig whole(three_parts().done(), recipe, sample);
  for (const std::string_view frozen : {"a", "b", "b.weight", "c", ""}) {
    CAPTURE(frozen);
    Sketch sketch = three_parts();
    sketch.change(frozen, [](Parameter& parameter) { parameter.is_frozen = true; });
    Rig rig(sketch.done(), recipe, sample);
    const std::vector<Tensor> before = rig.network.tensors();
    for (const Tensor& tensor : before) {
      const bool is_frozen = tensor.name.starts_with(frozen);
      CHECK(gradient_of(rig, tensor.name) ==
            (is_frozen ? std::vector<float>() : gradient_of(whole, tensor.name)));
    }
    rig.trainer().advance(3);
    std::size_t learning = 0;
    for (const Tensor& tensor : before) {
      CHECK((rig.tensor(tensor.name) == tensor.values) == tensor.name.starts_with(frozen));
      learning += tensor.name.starts_with(frozen) ? 0 : 1;
    }
    CHECK(rig.trainer().state().size() == 2 * learning);
  }
}

TEST_CASE("a frozen start has no backward pass, and its batch normalisation keeps its statistics") {
  Sketch sketch;
  const Value sums = sketch.linear(sketch.input(3), "base", 5);
  const auto statistic = [&](const char* name) {
    return sketch.graph.add_parameter({name, {5}, Parameter::Kind::statistics, Initial::ones()});
  };
  const Value normal =
      sketch.graph.add(ops::batch_norm(sketch.layout(sums), 0.1, 1e-5), {sums},
                       {sketch.biases("base.scale", 5), sketch.biases("base.shift", 5),
                        statistic("mean"), statistic("variance")});
  sketch.linear(normal, "head", 2);
  sketch.change("base", [](Parameter& parameter) { parameter.is_frozen = true; });
  const Graph graph = sketch.done();
  CHECK(MemoryPlan(graph, graph.nodes, true).places[normal].gradient == MemoryPlan::nowhere);

  Rig rig(graph, by_descent(), random_sample(Shape::flat(3), 9, 2));
  const double predicted = rig.loss();
  CHECK(rig.trainer().advance(1) == predicted);
  CHECK(rig.tensor("mean") == std::vector<float>(5, 1));
}

TEST_CASE("each group learns at its own rate and decay, fused or not") {
  const Sample sample = random_sample(Shape::flat(70), 9, 3);
  for (const char* type : {"sgd", "adamw"}) {
    const auto recipe_with = [&](double rate, double decay) {
      Json recipe{{"batchSize", 9},
                  {"l1", decay / 64},
                  {"l2", decay},
                  {"optimizer", {{"type", type}, {"learningRate", rate}}}};
      if (type[0] == 'a') recipe["optimizer"]["weightDecay"] = decay;
      return recipe;
    };
    // In a first step, each parameter moves as in a run that has its group's settings for all.
    Rig usual(three_parts().done(), recipe_with(0.125, 0.5), sample);
    Rig slow(three_parts().done(), recipe_with(0.125 / 4, 0.5 / 2), sample);
    usual.trainer().advance(1);
    slow.trainer().advance(1);
    for (const bool fuses : {true, false}) {
      Sketch sketch = three_parts();
      sketch.graph.groups.push_back({.rate = 0.25F, .decay = 0.5F});
      sketch.change("a", [](Parameter& parameter) { parameter.group = 1; });
      Rig rig(sketch.done(), recipe_with(0.125, 0.5), sample, {.fuse_updates = fuses});
      rig.trainer().advance(1);
      for (const Tensor& tensor : rig.network.tensors()) {
        CAPTURE(tensor.name);
        CHECK(tensor.values == (tensor.name[0] == 'a' ? slow : usual).tensor(tensor.name));
        CHECK(slow.tensor(tensor.name) != usual.tensor(tensor.name));
      }
    }
  }
}

}  // namespace
}  // namespace netling::testing
