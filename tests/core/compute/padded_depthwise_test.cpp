#include "compute/padded_depthwise.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/random.h"

namespace netling {
namespace {

void check_padded_depthwise(PaddedDepthwise::Sizes sizes, int threads) {
  const auto [height, width, channels, size, stride] = sizes;
  Random random(5);
  const auto numbers = [&](int count) {
    std::vector<float> all(count);
    for (float& number : all) number = random.normal();
    return all;
  };
  const std::vector<float> image = numbers(height * width * channels);
  const std::vector<float> weights = numbers(channels * size * size);
  const std::vector<float> biases = numbers(channels);
  const int across = sizes.output_width();
  std::vector<float> output = numbers(sizes.output_height() * across * channels);
  ThreadPool pool(threads);
  const Activation* const relu =
      std::ranges::find(base_activations(), "relu", &NamedActivation::name)->activation;
  PaddedDepthwise(sizes, weights, biases).apply(pool, image.data(), relu, output.data());

  int wrong = 0;
  for (int at = 0; at < std::ssize(output); ++at) {
    const int channel = at % channels;
    double sum = biases[channel];
    for (int tap = 0; tap < size * size; ++tap) {
      const int y = at / channels / across * stride + tap / size - size / 2;
      const int x = at / channels % across * stride + tap % size - size / 2;
      if (y < 0 || y >= height || x < 0 || x >= width) continue;
      sum += image[(y * width + x) * channels + channel] * weights[channel * size * size + tap];
    }
    // Up to 25 roundings, of sums that reach about 20.
    wrong += std::abs(output[at] - std::max(sum, 0.0)) < 2e-5 ? 0 : 1;
  }
  CHECK_MESSAGE(wrong == 0, height, "×", width, "×", channels, " by ", size, " every ", stride);
}

TEST_CASE("a padded depthwise convolution matches its formula, at any size and on threads") {
  for (const int size : {3, 5}) {
    for (const int stride : {1, 2}) {
      check_padded_depthwise({1, 2, 16, size, stride}, 1);
      check_padded_depthwise({31, 16, 20, size, stride}, 2);
      check_padded_depthwise({7, 7, 200, size, stride}, 3);
    }
  }
}

}  // namespace
}  // namespace netling
