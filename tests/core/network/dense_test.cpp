#include <doctest/doctest.h>

#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("dense layers match PyTorch") { check_against_pytorch("dense"); }
TEST_CASE("dense layers match finite differences") { check_finite_differences("dense"); }

TEST_CASE("a row's outputs do not depend on the rows beside it") {
  Rig rig(R"({"layers": [{"type": "dense", "units": 9, "activation": "gelu"},
                         {"type": "dense", "units": 3, "activation": "softmax"}]})",
          random_sample(Shape::flat(5), 501, 3));
  const std::vector<float> all = rig.outputs();
  for (const Row row : {0, 239, 240, 500}) {
    std::vector<float> alone(3);
    rig.network.predict(rig.examples, {&row, 1}, alone);
    CHECK(alone == std::vector(all.begin() + row * 3, all.begin() + row * 3 + 3));
  }
}

TEST_CASE("bytes enter the network multiplied by their row's factor") {
  Rig rig(R"({"layers": [{"type": "dense", "units": 1, "weights": [[1, 10, 100]]}]})",
          {Shape::flat(3), {0, 0, 0, 0, 0, 0}});
  const std::vector<std::uint8_t> pixels{255, 0, 51, 0, 102, 255};
  rig.examples.values = {};
  rig.examples.bytes = pixels;
  const std::vector<float> factors{1.0F / 255, 1.0F / 51};
  rig.examples.factors = factors;
  check_close(rig.outputs(), std::vector{21.0F, 520.0F}, 1e-6);  // a few roundings
}

TEST_CASE("a dense layer past the limit is refused before its memory is taken") {
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 100000},
                                  {"type": "dense", "units": 100000}]})")
            .starts_with("over-limit: layers[1]: this layer would have 10000000000 weights"));
}

}  // namespace
}  // namespace netling::testing
