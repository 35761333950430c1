#include <doctest/doctest.h>

#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("globalAveragePool2d matches PyTorch") { check_against_pytorch("global_average_pool2d"); }

TEST_CASE("globalAveragePool2d refuses a list") {
  CHECK(refusal_of(R"({"layers": [{"type": "globalAveragePool2d"}]})") ==
        "bad-recipe: layers[0]: globalAveragePool2d needs an image, but the data gives 3 numbers. "
        "Use dense layers, or give images.");
}

}  // namespace
}  // namespace netling::testing
