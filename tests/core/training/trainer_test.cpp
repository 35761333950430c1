#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "support/rig.h"

namespace netling::testing {
namespace {

/// Everything that has state or draws random numbers: ten rows in batches of 4, 4 and 2.
struct StatefulRig : Rig {
  explicit StatefulRig(const std::string& optimizer = "adam")
      : Rig(recipe_for(optimizer), random_sample(Shape::flat(3), 10, 2)) {}

  static Json recipe_for(const std::string& optimizer) {
    Json recipe = Json::parse(R"({"batchSize": 4, "shuffle": true, "l2": 0.01,
      "schedule": {"type": "cosine", "warmup": 1}, "layers": [
      {"type": "batchNorm"}, {"type": "dropout"},
      {"type": "dense", "units": 5, "activation": "tanh"}, {"type": "dense", "units": 2}]})");
    recipe["optimizer"]["type"] = optimizer;
    Json& layers = recipe["layers"];
    if (optimizer == "mutation") layers.erase(layers.begin(), layers.begin() + 2);
    return recipe;
  }
};

TEST_CASE("resuming and restoring give the same bits as an unbroken run") {
  const Json schema = trainer_schema();
  for (const Json& choice : schema["optimizer"]["oneOf"]) {
    const std::string optimizer = choice["properties"]["type"]["const"];
    CAPTURE(optimizer);
    StatefulRig unbroken(optimizer);
    unbroken.trainer().advance(11);

    StatefulRig broken(optimizer);
    broken.trainer().advance(4);
    StatefulRig resumed(optimizer);
    resumed.network.load(broken.network.tensors());
    resumed.trainer().resume(broken.trainer().state(), broken.trainer().position());
    resumed.trainer().advance(7);
    CHECK(resumed.numbers() == unbroken.numbers());

    Trainer::Snapshot snapshot;
    broken.trainer().save(snapshot);
    broken.trainer().advance(9);
    broken.trainer().restore(snapshot);
    broken.loss();
    for (int step = 0; step < 7; ++step) broken.trainer().advance(1);
    CHECK(broken.numbers() == unbroken.numbers());
  }
}

TEST_CASE("training stops at a loss that is not finite, and a snapshot undoes all of it") {
  StatefulRig rig("momentum");
  Trainer::Snapshot start;
  rig.trainer().save(start);
  rig.loss();
  rig.change("/optimizer/learningRate", 1e20);
  CHECK(!std::isfinite(rig.trainer().advance(1000)));
  CHECK(rig.trainer().position().step < 10);
  rig.trainer().advance(1);
  CHECK(!std::isfinite(rig.loss()));

  rig.trainer().restore(start);
  rig.change("/optimizer/learningRate", 0.01);
  StatefulRig fresh("momentum");
  CHECK(rig.trainer().advance(5) == fresh.trainer().advance(5));
  CHECK(rig.outputs() == fresh.outputs());
}

TEST_CASE("a position or state that does not fit is refused") {
  StatefulRig rig;
  Trainer& trainer = rig.trainer();
  const auto state = trainer.state();
  for (const Position& position : {Position{.row = 10}, Position{.step = -1}}) {
    CHECK_THROWS_WITH(trainer.resume(state, position),
                      "The saved position does not fit these training rows.");
  }
  CHECK_THROWS_WITH(trainer.resume({}, {}),
                    "The tensor optimizer.mean.layers.0.weight is missing.");
}

TEST_CASE("each epoch takes every training row once, in a new order") {
  StatefulRig rig;
  const std::vector<Row> training{9, 7, 5, 4, 2, 1, 0};
  Trainer trainer(rig.network, rig.examples, training, read_recipe(rig.recipe));
  CHECK(trainer.steps_per_epoch() == 2);
  std::set<std::vector<Row>> orders;
  for (int epoch = 0; epoch < 3; ++epoch) {
    std::vector<Row> order;
    for (auto left = trainer.steps_left_in_epoch(); left > 0; --left) {
      const Json trace = as_json(trainer.trace({}, true));
      for (const Row row : trace["rows"]) order.push_back(row);
    }
    CHECK(std::ranges::is_permutation(order, training));
    orders.insert(order);
  }
  CHECK(orders.size() == 3);
  CHECK(trainer.position().epoch == 3);
  CHECK(trainer.position().examples == 21);
}

TEST_CASE("the loss of several steps weighs each row alike") {
  Rig rig(R"({"batchSize": 4, "optimizer": {"learningRate": 1e-20},
              "layers": [{"type": "dense", "units": 1}]})",
          random_sample(Shape::flat(2), 9, 1));
  CHECK(rig.trainer().advance(3) == doctest::Approx(rig.loss()));
}

TEST_CASE("rate, batch size and penalties can change between steps") {
  // The loss of each row is (w + b − 1)², so that both gradients are 2 (w + b − 1).
  Rig rig(R"({"batchSize": 1, "optimizer": {"type": "sgd", "learningRate": 0.125},
              "layers": [{"type": "dense", "units": 1, "weights": [[3]]}]})",
          {.shape = Shape::flat(1),
           .inputs = std::vector<float>(5, 1),
           .targets = std::vector<float>(5, 1)});
  Trainer& trainer = rig.trainer();
  trainer.advance(1);
  CHECK(rig.numbers() == std::vector{2.5F, -0.5F});

  rig.change("/optimizer/learningRate", 0.25);
  rig.change("/l2", 2);
  rig.change("/l1", 1);
  rig.change("/batchSize", "all");
  CHECK(trainer.steps_left_in_epoch() == 1);
  trainer.advance(1);
  CHECK(rig.numbers() == std::vector{2.5F - 0.25F * (2 + 2 * 2.5F + 1), -1.0F});
  CHECK(trainer.position().epoch == 1);
  CHECK(trainer.position().examples == 5);
}

}  // namespace
}  // namespace netling::testing
