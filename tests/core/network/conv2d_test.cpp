#include <doctest/doctest.h>

#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("conv2d matches PyTorch") { check_against_pytorch("conv2d"); }
TEST_CASE("conv2d matches finite differences") { check_finite_differences("conv2d"); }

TEST_CASE("conv2d matches finite differences when it pools its own sums") {
  Rig rig(R"({"batchSize": 2, "layers": [
    {"type": "conv2d", "filters": 5, "kernel": 5, "activation": "tanh"},
    {"type": "maxPool2d", "size": 4},
    {"type": "conv2d", "filters": 3, "padding": 1, "activation": "tanh"},
    {"type": "maxPool2d", "size": 4}, {"type": "dense", "units": 2}]})",
          random_sample(Shape::image(20, 21, 3), 2, 2));
  check_finite_differences(rig);
}

TEST_CASE("conv2d refuses what is not an image, or is too small") {
  CHECK(refusal_of(R"({"layers": [{"type": "conv2d"}, {"type": "dense", "units": 1}]})") ==
        "bad-recipe: layers[0]: conv2d needs an image, but the data gives 3 numbers. Use dense "
        "layers, or give images.");
  const Shape image = Shape::image(4, 6, 1);
  CHECK(refusal_of(R"({"layers": [{"type": "flatten"}, {"type": "conv2d"}]})", image) ==
        "bad-recipe: layers[1]: conv2d needs an image, but layers[0] (flatten) gives 24 numbers. "
        "Move flatten after it.");
  CHECK(refusal_of(R"({"layers": [{"type": "conv2d"}, {"type": "conv2d"}]})", image) ==
        "bad-recipe: layers[1]: conv2d needs an image of at least 3×3, but layers[0] (conv2d) "
        "gives 2×4. Make its window smaller, or remove a layer before it.");
  CHECK(refusal_of(R"({"layers": [{"type": "conv2d"}]})", image) ==
        "bad-recipe: layers[0]: the last layer gives the answer, which conv2d cannot do. Add a "
        "dense layer after it.");
}

}  // namespace
}  // namespace netling::testing
