#include <doctest/doctest.h>

#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("layerNorm matches PyTorch") { check_against_pytorch("layer_norm"); }
TEST_CASE("layerNorm matches finite differences") { check_finite_differences("layer_norm"); }

TEST_CASE("layerNorm starts by giving each row mean 0 and deviation 1, however far out it lies") {
  Rig rig(R"({"layers": [{"type": "layerNorm"}]})", {Shape::flat(2), {1, 3, 1e6 + 2, 1e6, 5, 5}});
  // Epsilon moves them by 5e-6.
  check_close(rig.outputs(), std::vector<float>{-1, 1, 1, -1, 0, 0}, 1e-5);
}

TEST_CASE("layerNorm refuses a single unit or channel, which it would erase") {
  const char* const recipe =
      R"({"layers": [{"type": "layerNorm"}, {"type": "dense", "units": 1}]})";
  CHECK(refusal_of(recipe, Shape::flat(1)) ==
        "bad-recipe: layers[0]: layerNorm compares units, and it gets only one. Put it after a "
        "layer of two or more units.");
  CHECK(refusal_of(recipe, Shape::image(4, 4, 1)).ends_with("two or more filters."));
}

}  // namespace
}  // namespace netling::testing
