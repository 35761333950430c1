#include <doctest/doctest.h>

#include "layers/losses.h"
#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("losses and class weights match PyTorch") { check_against_pytorch("loss"); }
TEST_CASE("losses match finite differences") { check_finite_differences("loss"); }

TEST_CASE("every loss has a case in PyTorch") {
  const Json cases = Json::parse(reference_recipes("loss"));
  for (const LossType& loss : loss_types())
    CHECK_MESSAGE(cases.contains(loss.name), std::string(loss.name));
}

TEST_CASE("the cross-entropies stay exact where probabilities round to 0 and 1") {
  for (const char* recipe :
       {R"({"layers": [{"type": "dense", "units": 1, "activation": "sigmoid", "weights": [[1]]}]})",
        R"({"layers": [{"type": "dense", "units": 2, "activation": "softmax",
                           "weights": [[0], [1]]}]})"}) {
    // One row is wrong by a sum of 1,000, and the other is as surely right.
    Rig rig(recipe, {Shape::flat(1), {1000, -1000}, {0, 0}});
    CHECK(rig.loss() == 500);
    CHECK(rig.trainer().gradients(rig.rows)[0].values.back() == 500);
  }
}

TEST_CASE("a batch whose classes all weigh 0 changes nothing") {
  Rig rig(R"({"layers": [{"type": "dense", "units": 2, "activation": "softmax"}]})",
          {.shape = Shape::flat(1), .inputs = {1, 2}, .classes = {0, 0}, .class_weights = {0, 1}});
  const std::vector<float> before = rig.numbers();
  CHECK(rig.trainer().advance(1) == 0);
  CHECK(rig.numbers() == before);
}

TEST_CASE("the loss follows the output layer") {
  CHECK(default_loss({{"activation", "softmax"}}) == "crossEntropy");
  CHECK(default_loss({{"activation", "sigmoid"}}) == "binaryCrossEntropy");
  CHECK(default_loss({{"activation", "linear"}}) == "squaredError");
}

TEST_CASE("a loss that does not suit the output is refused") {
  CHECK(refusal_of(R"({"loss": "crossEntropy",
                       "layers": [{"type": "dense", "units": 1, "activation": "sigmoid"}]})") ==
        R"(bad-recipe: loss: crossEntropy needs a softmax output, which layers[0] does not have. )"
        R"(Set its activation to "softmax", or the loss to "binaryCrossEntropy".)");
  CHECK(refusal_of(R"({"loss": "binaryCrossEntropy", "layers": [{"type": "dense", "units": 1}]})")
            .starts_with("bad-recipe: loss: binaryCrossEntropy needs a sigmoid output"));
}

}  // namespace
}  // namespace netling::testing
