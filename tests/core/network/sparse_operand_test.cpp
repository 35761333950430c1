#include <doctest/doctest.h>

#include <Eigen/Core>

#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("gradients match Eigen's where every product skips zeros") {
  using Table = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  // Layers of each kind that lists: by panel, tapering, by input, and with a narrow last panel.
  Json recipe = Json::parse(R"({"batchSize": 50, "loss": "squaredError", "layers": []})");
  for (const int units : {270, 100, 36, 70}) {
    recipe["layers"].push_back({{"type", "dense"}, {"units", units}, {"activation", "relu"}});
    // Low biases leave at most a quarter of the units on.
    for (int unit = 0; unit < units; ++unit) {
      recipe["layers"].back()["biases"].push_back(unit % 4 == 0 ? 0.2 : -50);
    }
  }
  recipe["layers"].push_back({{"type", "dense"}, {"units", 3}, {"activation", "linear"}});
  Rig rig(recipe, spaced_sample(Shape::flat(40), 7));
  const std::vector<Tensor> tensors = rig.network.tensors();
  const std::vector<Tensor> gradients = rig.trainer().gradients(rig.rows);
  const auto weights = [&](std::size_t layer) {
    const Tensor& tensor = tensors[2 * layer];
    return Table(Table::Map(tensor.values.data(), tensor.shape[0], tensor.shape[1]));
  };

  std::vector<Table> values{Table::Map(rig.sample.inputs.data(), 50, 40)};
  for (std::size_t layer = 0; layer < 5; ++layer) {
    const std::vector<float>& biases = tensors[2 * layer + 1].values;
    Table sums = values.back().lazyProduct(weights(layer).transpose());
    sums.rowwise() += Eigen::RowVectorXf::Map(biases.data(), std::ssize(biases));
    values.push_back(layer < 4 ? Table(sums.cwiseMax(0)) : sums);
  }
  // Of the sum over all rows and outputs, which is of a size to compare.
  Table by_sum = 2 * (values.back() - Table::Map(rig.sample.targets.data(), 50, 3));
  for (std::size_t layer = 5; layer-- > 0;) {
    const Table expected = by_sum.transpose().lazyProduct(values[layer]);
    std::vector<float> actual = gradients[2 * layer].values;
    for (float& number : actual) number *= 50 * 3;
    CHECK(expected.cwiseAbs().maxCoeff() > 0.01);
    // Sums of up to 270 terms, in another order.
    check_close(actual, {expected.data(), actual.size()}, 1e-5);
    by_sum = Table(by_sum.lazyProduct(weights(layer))).cwiseProduct(values[layer].cwiseSign());
  }
}

TEST_CASE("a batch too large for lists can be followed by a short one, after predicting") {
  Rig rig(R"({"batchSize": 500, "layers": [{"type": "dense", "units": 32}, {"type": "dense",
    "units": 3}]})",
          spaced_sample(Shape::flat(2100), 7, 510));
  const double before = rig.loss();
  rig.trainer().advance(2);
  CHECK(rig.loss() < before);
}

}  // namespace
}  // namespace netling::testing
