#include <doctest/doctest.h>

#include <memory>
#include <vector>

#include "layers/builder.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

constexpr int bag_rows = 6;
constexpr int bag_choices = 9;

/// Row r has the indices below r, so the last four are in no row. Each weighs 0.1 × (r + index).
Bags triangle_bags() {
  const auto list = std::make_shared<BagList>();
  Bags bags{list, {}};
  for (int row = 0; row < bag_rows; ++row) {
    for (int index = 0; index < row; ++index) {
      list->entries.push_back({index, 0.1F * static_cast<float>(row + index)});
    }
    list->close_bag();
    bags.codes.push_back(row);
  }
  return bags;
}

/// Three numbers and two bags, whose tables start at random, under one dense layer.
struct BagRig : Rig {
  BagRig(BagEmbedding embedding, const char* training, Passes passes = {})
      : Rig(graph_of(embedding), Json::parse(training), random_sample(Shape::flat(3), bag_rows, 2),
            passes) {
    examples.bags = bags;
  }

  static Graph graph_of(BagEmbedding embedding) {
    Inputs inputs(Shape::flat(3));
    inputs.bags = {{0, bag_choices, embedding}, {1, bag_choices, {2, 0}}};
    const Json recipe =
        resolved_recipe(Json::parse(R"({"layers": [{"type": "dense", "units": 2}]})"));
    Graph graph = lower(inputs, Settings(recipe), Registry());
    for (const int table : {0, 1}) graph.parameters[table].initial = {.low = -1, .high = 1};
    return graph;
  }

  std::vector<Bags> bags{triangle_bags(), triangle_bags()};
};

TEST_CASE("embedded bags follow the inputs of the first layer") {
  for (const int width : {1, 8, 37}) {
    BagRig rig({width, 0.5}, "{}");
    const std::vector<float> weights = rig.tensor("layers.0.weight");
    std::vector<float> expected;
    for (int row = 0; row < bag_rows; ++row) {
      std::vector<float> inputs(&rig.sample.inputs[3 * row], &rig.sample.inputs[3 * row] + 3);
      for (const char* name : {"embeddings.0.weight", "embeddings.1.weight"}) {
        const std::vector<float> table = rig.tensor(name);
        for (std::size_t first = 0; first < table.size(); first += bag_choices) {
          float& sum = inputs.emplace_back(0);
          for (const auto [index, value] : rig.bags[0][row]) sum += value * table[first + index];
        }
      }
      for (std::size_t unit = 0; unit < 2; ++unit) {
        float& sum = expected.emplace_back(0);
        for (std::size_t at = 0; at < inputs.size(); ++at) {
          sum += inputs[at] * weights[unit * inputs.size() + at];
        }
      }
    }
    check_close(rig.outputs(), expected, 1e-5);  // float32 sums in another order
  }
}

TEST_CASE("an embedding's gradient is the slope of the loss, with dropout too") {
  for (const BagEmbedding embedding : {BagEmbedding{1, 0}, {5, 0.4}, {37, 0.4}}) {
    BagRig rig(embedding, R"({"batchSize": 6})");
    check_finite_differences(rig);
  }
}

TEST_CASE("a step changes only the embeddings in its batch, to the same bits fused or not") {
  for (
      const char* training :
      {R"({"batchSize": 2, "optimizer": {"type": "adamw", "weightDecay": 0.5}, "l2": 0.1})",
       R"({"batchSize": 2, "optimizer": {"type": "momentum", "learningRate": 0.001}, "l1": 0.1})"}) {
    BagRig fused({37, 0.3}, training);
    BagRig plain({37, 0.3}, training, {.fuse_updates = false});
    for (BagRig* rig : {&fused, &plain}) rig->trainer().advance(69);
    CHECK(fused.numbers() == plain.numbers());

    // The next batch is rows 0 and 1, which have the first index alone. The others have momentum.
    const std::vector<float> before = fused.tensor("embeddings.1.weight");
    fused.trainer().advance(1);
    const std::vector<float> after = fused.tensor("embeddings.1.weight");
    for (std::size_t at = 0; at < before.size(); ++at) {
      CHECK((after[at] != before[at]) == (at % bag_choices == 0));
    }
  }
}

}  // namespace
}  // namespace netling::testing
