#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "support/rig.h"

namespace netling::testing {
namespace {

using Traced = std::vector<float>;

/// Each check is of a few float32 operations on the trace's own numbers.
void check_traced(const Json& actual, const Traced& expected) {
  check_close(actual.is_array() ? actual.get<Traced>() : Traced{actual.get<float>()}, expected,
              1e-6);
}

TEST_CASE("a trace shows the numbers of a step worked by hand") {
  Rig rig(R"({"optimizer": {"type": "sgd", "learningRate": 0.5}, "layers": [
    {"type": "dense", "units": 2, "activation": "relu", "weights": [[1, 2], [-1, -1]], "biases": [1, 0]},
    {"type": "dense", "units": 1, "weights": [[0.5, 3]], "biases": [-1]}]})",
          {.shape = Shape::flat(2), .inputs = {9, 9, 3, 1}, .targets = {9, 0.5F}});
  const Row row = 1;
  const Json trace = as_json(rig.trainer().trace({&row, 1}, false));
  CHECK(trace["rows"] == Json::parse("[1]"));
  CHECK(trace["inputs"] == Json::parse("[[3, 1]]"));
  CHECK(trace["targets"] == Json::parse("[[0.5]]"));
  CHECK(trace["loss"] == 2.25);
  CHECK(trace["learningRate"] == 0.5);
  CHECK(trace["layers"][0]["neurons"][0] == Json::parse(R"({
    "id": "h1.1", "activation": "relu", "combine": "weightedSum",
    "bias": {"before": 1, "gradient": 1.5, "after": 0.25},
    "incoming": [
      {"from": "x1", "weight": {"before": 1, "gradient": 4.5, "after": -1.25}, "input": [3], "weightedInput": [3]},
      {"from": "x2", "weight": {"before": 2, "gradient": 1.5, "after": 1.25}, "input": [1], "weightedInput": [2]}],
    "sum": [6], "output": [6], "outputGradient": [1.5], "slope": [1], "sumGradient": [1.5]})"));
  const Json& silent = trace["layers"][0]["neurons"][1];
  CHECK(Json{silent["sum"], silent["output"], silent["outputGradient"], silent["sumGradient"]} ==
        Json::parse("[[-4], [0], [9], [0]]"));
  CHECK(trace["layers"][1]["neurons"][0]["incoming"][0]["weight"] ==
        Json::parse(R"({"before": 0.5, "gradient": 18, "after": -8.5})"));
}

/// Sparse, radial and mixed neurons, dropout and batchNorm.
Json traced_recipe(const char* settings) {
  Json recipe = Json::parse(R"({"batchSize": 3, "shuffle": true, "layers": [
    {"type": "dense", "units": 3, "activation": ["gelu", "gaussian", "tanh"],
     "combine": ["weightedSum", "squaredDistance", "weightedSum"], "connections": [[0, 1], [1, 2], [2]]},
    {"type": "dropout", "rate": 0.3}, {"type": "dense", "units": 4, "activation": "sigmoid"},
    {"type": "batchNorm"}, {"type": "dense", "units": 2, "activation": "softmax"}]})");
  recipe.update(Json::parse(settings));
  return recipe;
}

Sample traced_sample() {
  Sample sample = random_sample(Shape::flat(3), 7, 0);
  sample.classes = {0, 1, 1, 0, 1, 0, 0};
  sample.class_weights = {1, 3};
  return sample;
}

TEST_CASE("the numbers of a batch's trace add up, and its gradients are the trainer's") {
  Rig rig(traced_recipe("{}"), traced_sample());
  const Json trace = as_json(rig.trainer().trace(rig.rows, false));
  const std::vector<Tensor> gradients = rig.trainer().gradients(rig.rows);
  for (const Json& layer : trace["layers"]) {
    const std::string name = join({"layers.", layer["layer"].get<int>(), ".weight"});
    const Tensor& gradient = *std::ranges::find(gradients, name, &Tensor::name);
    for (int unit = 0; const Json& neuron : layer["neurons"]) {
      INFO(neuron["id"].dump());
      Traced sums(rig.rows.size(), neuron["bias"]["before"].get<float>());
      for (const Json& connection : neuron["incoming"]) {
        const float weight = connection["weight"]["before"];
        Traced parts = connection["input"];
        for (std::size_t row = 0; float& part : parts) {
          part = neuron["combine"] == "weightedSum" ? part * weight
                                                    : (part - weight) * (part - weight);
          sums[row++] += part;
        }
        check_traced(connection["weightedInput"], parts);
        const int source = connection["from"].get<std::string>().back() - '1';
        CHECK(connection["weight"]["gradient"] ==
              gradient.values[unit * gradient.shape[1] + source]);
      }
      ++unit;
      check_traced(neuron["sum"], sums);
      Traced by_sum = neuron["sumGradient"];
      check_traced(neuron["bias"]["gradient"], {std::reduce(by_sum.begin(), by_sum.end())});
      if (neuron["activation"] == "softmax") {
        CHECK(!neuron.contains("slope"));
        CHECK(!neuron.contains("outputGradient"));
        continue;
      }
      for (std::size_t row = 0; row < by_sum.size(); ++row) {
        by_sum[row] =
            neuron["outputGradient"][row].get<float>() * neuron["slope"][row].get<float>();
      }
      check_traced(neuron["sumGradient"], by_sum);
    }
  }
}

TEST_CASE("the update that a trace shows is the one that the real step makes") {
  for (const char* settings : {
           R"({"optimizer": {"type": "sgd"}, "l1": 0.01})",
           R"({"optimizer": {"type": "nesterov"}, "clipNorm": 0.05, "l2": 0.1})",
           R"({"optimizer": {"type": "rmsprop"}, "schedule": {"type": "cosine", "warmup": 1}})",
           R"({"optimizer": {"type": "adamw"}})",
           R"({"optimizer": {"type": "mutation"}, "layers": [{"type": "dense", "units": 1}]})",
       }) {
    INFO(std::string(settings));
    Rig looked_at(traced_recipe(settings), traced_sample());
    Rig applied(traced_recipe(settings), traced_sample());
    Rig untraced(traced_recipe(settings), traced_sample());
    const Neurons neurons(untraced.network);
    for (int step = 0; step < 5; ++step) {
      const Json trace = as_json(looked_at.trainer().trace({}, false));
      CHECK(looked_at.numbers() == untraced.numbers());
      CHECK(as_json(applied.trainer().trace({}, true)) == trace);
      looked_at.trainer().advance(1);
      const double loss = untraced.trainer().advance(1);
      CHECK(applied.numbers() == untraced.numbers());
      if (trace.contains("mutation")) {
        CHECK(trace["mutation"] == as_json(untraced.trainer().last_mutation()));
      } else {
        CHECK(trace["loss"] == loss);
      }
      for (const Json& layer : trace["layers"]) {
        for (const Json& neuron : layer["neurons"]) {
          const std::string id = neuron["id"];
          CHECK(neuron["bias"]["after"] == neurons.bias(id));
          for (const Json& connection : neuron["incoming"]) {
            CHECK(connection["weight"]["after"] ==
                  neurons.weight(connection["from"].get<std::string>(), id));
          }
        }
      }
    }
  }
}

TEST_CASE("a trace refuses a row that does not exist") {
  Rig rig(traced_recipe("{}"), traced_sample());
  const Row row = 7;
  CHECK_THROWS_WITH(rig.trainer().trace({&row, 1}, true), "There is no row 7: the last is 6.");
  CHECK(rig.trainer().position().step == 0);
}

}  // namespace
}  // namespace netling::testing
