#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "netling.h"
#include "ops/augment.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

/// From one point to another, in pixels from the middle of a picture.
struct Stroke {
  double x0, y0, x1, y1;

  [[nodiscard]] double ink_at(double x, double y) const {
    const double across = x1 - x0;
    const double down = y1 - y0;
    const double along = std::clamp(
        ((x - x0) * across + (y - y0) * down) / (across * across + down * down), 0.0, 1.0);
    return std::clamp(1.5 - std::hypot(x - x0 - along * across, y - y0 - along * down), 0.0, 1.0);
  }
};

using Sketch = std::function<std::vector<Stroke>(int kind, Random& random)>;

/// 60 pictures of two classes, each up to `wander` pixels from the middle.
Dataset sketches(const Sketch& sketch, float wander, int side = 20) {
  Random random(1);
  std::vector<std::uint8_t> pixels;
  std::vector<std::string> labels;
  for (int row = 0; row < 60; ++row) {
    const std::vector<Stroke> strokes = sketch(row % 2, random);
    const double left = (side - 1) / 2.0 + random.uniform(-wander, wander);
    const double top = (side - 1) / 2.0 + random.uniform(-wander, wander);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        double ink = 0;
        for (const Stroke& one : strokes) ink = std::max(ink, one.ink_at(x - left, y - top));
        pixels.push_back(static_cast<std::uint8_t>(255 * ink));
      }
    }
    labels.emplace_back(row % 2 == 0 ? "a" : "b");
  }
  return from_pictures(pixels, std::array{side, side, 1}, labels);
}

Dataset crosses() {
  return sketches(
      [](int kind, Random& random) -> std::vector<Stroke> {
        const double arm = random.uniform(3, 6);
        if (kind == 0) return {{-arm, 0, arm, 0}, {0, -arm, 0, arm}};
        return {{-arm, -arm, arm, arm}, {-arm, arm, arm, -arm}};
      },
      2);
}

Json changes_for(const Dataset& data, Json recipe = Json::object()) {
  recipe["split"]["group"] = false;
  return plan(data, recipe)["recipe"].value("augmentation", Json());
}

/// Where one bright pixel, 8 to the right of the middle, lands in each of 200 steps.
std::vector<std::array<double, 2>> landings(const ops::Augmentation& changes) {
  constexpr int side = 25;
  std::vector<float> picture(625);
  picture[12 * side + 20] = 1;
  std::vector<float> changed(picture.size());
  std::vector<std::array<double, 2>> found;
  for (int step = 0; step < 200; ++step) {
    changes.apply(picture, Shape::image(side, side, 1), ops::augmentation_random(1, step, 0),
                  changed);
    const double ink = std::accumulate(changed.begin(), changed.end(), 0.0);
    std::array<double, 2>& centre = found.emplace_back();
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        centre[0] += changed[y * side + x] * (x - 12.0) / ink;
        centre[1] += changed[y * side + x] * (y - 12.0) / ink;
      }
    }
  }
  return found;
}

TEST_CASE("each change of a picture reaches its bound, and does nothing else") {
  using Places = std::set<std::array<double, 2>>;
  const auto places = [](const ops::Augmentation& changes) {
    const auto all = landings(changes);
    return Places(all.begin(), all.end());
  };
  CHECK(places({}) == Places{{8, 0}});
  CHECK(places({.flip = true}) == Places{{-8, 0}, {8, 0}});
  CHECK(places({.shift = 0.04}) ==
        Places{{7, -1}, {7, 0}, {7, 1}, {8, -1}, {8, 0}, {8, 1}, {9, -1}, {9, 0}, {9, 1}});

  // Blending four pixels moves a dot's centre by up to a fifth of a pixel.
  std::vector<double> degrees;
  for (const auto [x, y] : landings({.turn = 30})) {
    CHECK(std::abs(std::hypot(x, y) - 8) < 0.2);
    degrees.push_back(std::atan2(y, x) * 180 / std::numbers::pi);
  }
  CHECK(std::abs(std::ranges::min(degrees) + 30) < 2);
  CHECK(std::abs(std::ranges::max(degrees) - 30) < 2);
  const Places zoomed = places({.crop = 0.2});
  CHECK(std::abs((*zoomed.begin())[0] - 8 / 1.2) < 0.4);
  CHECK(std::abs((*zoomed.rbegin())[0] - 8 / 0.8) < 0.4);
}

TEST_CASE("augmentation follows from the seed alone: not from threads, slices or a checkpoint") {
  const Dataset data = crosses();
  // Nothing else here is random.
  const Json recipe = R"({"layers": [
      {"type": "dense", "units": 1, "activation": "sigmoid", "init": "zeros"}],
    "augmentation": {"shift": 0.1, "crop": 0.1, "turn": 10, "flip": true},
    "split": {"validation": 0, "test": 0, "group": false},
    "shuffle": false, "batchSize": "all", "epochs": 4})"_recipe;
  const auto weights = [&](const Json& changes, int threads = 1) {
    Model model = train(data, with(recipe, changes), {.threads = threads});
    return weights_of(model);
  };
  const std::vector<float> expected = weights({{"seed", 1}});
  CHECK(weights({{"seed", 1}}, 3) == expected);
  CHECK(weights({{"seed", 2}}) != expected);
  CHECK(weights({{"augmentation", false}}) != expected);
  CHECK(weights({{"augmentation", false}}) == weights({{"augmentation", false}, {"seed", 2}}));

  Run first(data, recipe);
  first.advance(1);
  Run resumed = Run::resume(data, first.checkpoint());
  resumed.advance();
  CHECK(weights_of(resumed) == expected);
}

TEST_CASE("predicting changes no picture") {
  const Dataset data = crosses();
  const Json recipe = R"({"layers": [{"type": "dense", "units": 1, "activation": "sigmoid"}],
    "split": {"group": false}})"_recipe;
  Run plain(data, recipe);
  Run augmented(data, with(recipe, R"({"augmentation": {"shift": 0.5}})"_recipe));
  CHECK(augmented.current().predict(data).probabilities ==
        plain.current().predict(data).probabilities);
}

TEST_CASE("the defaults make every change that leaves the classes as they are") {
  const Json all = R"({"shift": 0.08, "crop": 0.12, "turn": 12, "flip": true})"_recipe;
  CHECK(changes_for(crosses()) == all);
  const Json own = R"({"layers": [{"type": "dense", "units": 1, "activation": "sigmoid"}]})"_recipe;
  CHECK(changes_for(crosses(), own).is_null());
  CHECK(changes_for(crosses(), with(own, {{"augmentation", true}})) == all);
  CHECK(changes_for(crosses(), {{"augmentation", false}}) == false);
  CHECK(refusal([] {
          (void)plan(made_up_table(), {{"target", "side"}, {"augmentation", true}});
        }).starts_with("bad-recipe: augmentation"));
}

TEST_CASE("the defaults make no change that is the difference between two classes") {
  const Sketch arrows = [](int kind, Random& random) -> std::vector<Stroke> {
    const double tip = (kind == 0 ? 1.0 : -1.0) * random.uniform(4, 6);
    return {{-tip, 0, tip, 0}, {tip, 0, tip / 3, 3}, {tip, 0, tip / 3, -3}};
  };
  const Sketch b_and_d = [](int kind, Random& random) -> std::vector<Stroke> {
    const double stem = (kind == 0 ? 1.0 : -1.0) * random.uniform(2, 3);
    return {{stem, -6, stem, 6}, {stem, 0, -stem, 1}, {-stem, 1, -stem, 5}, {-stem, 5, stem, 6}};
  };
  for (const Sketch& sketch : {arrows, b_and_d}) {
    const Json changes = changes_for(sketches(sketch, 2));
    CHECK(changes["flip"] == false);
    CHECK(changes["shift"] > 0);
  }

  const Sketch dials = [](int kind, Random& random) -> std::vector<Stroke> {
    const double angle = 0.2 * kind + random.uniform(-0.04F, 0.04F);
    return {{0, 0, 9 * std::sin(angle), -9 * std::cos(angle)}};
  };
  CHECK(changes_for(sketches(dials, 0.2F))["turn"] == 0);
  const Sketch levels = [](int kind, Random&) -> std::vector<Stroke> {
    return {{-5, 2.0 * kind, 5, 2.0 * kind}};
  };
  CHECK(changes_for(sketches(levels, 0.4F))["shift"] == 0);
  const Sketch gaps = [](int kind, Random&) -> std::vector<Stroke> {
    const double half = 7 + 0.8 * kind;
    return {{-half, -3, -half, 3}, {half, -3, half, 3}};
  };
  CHECK(changes_for(sketches(gaps, 0.2F))["crop"] == 0);
}

TEST_CASE(
    "the default network pools globally unless place tells the class, and grows with effort") {
  const auto has = [](const Dataset& data, const char* type, Json recipe = Json::object()) {
    recipe["split"]["group"] = false;
    return plan(data, recipe)["recipe"]["layers"].dump().find(type) != std::string::npos;
  };
  const Sketch slants = [](int kind, Random&) -> std::vector<Stroke> {
    return {{-2, kind - 0.5, 2, 0.5 - kind}};
  };
  const Sketch heights = [](int kind, Random&) -> std::vector<Stroke> {
    return {{-2, 16.0 * kind - 8, 2, 16.0 * kind - 8}};
  };
  const Dataset scattered = sketches(slants, 12, 32);
  CHECK(has(scattered, "globalAveragePool2d"));
  CHECK(has(scattered, "globalAveragePool2d", {{"augmentation", false}}));
  CHECK(!has(sketches(heights, 5, 32), "globalAveragePool2d"));
  CHECK(!has(scattered, "residual", {{"effort", "quick"}}));
  CHECK(has(scattered, "residual", {{"effort", "best"}}));
}

TEST_CASE("of many images, about 3,000 are held out for validation") {
  std::vector<std::string> labels(30'000, "a");
  std::fill_n(labels.begin(), 15'000, "b");
  const Dataset dots =
      from_pictures(std::vector<std::uint8_t>(4 * labels.size()), std::array{2, 2, 1}, labels);
  CHECK(Problem(dots, {{"split", {{"group", false}}}}).split().validation.size() == 3000);
}

TEST_CASE("the squares of a board are not moved") {
  Random random(1);
  std::vector<std::uint8_t> stones(std::size_t{40} * 19 * 19);
  for (std::uint8_t& stone : stones) stone = static_cast<std::uint8_t>(127 * random.below(3));
  std::vector<std::string> winners(40, "black");
  std::fill_n(winners.begin(), 20, "white");
  CHECK(changes_for(from_pictures(stones, std::array{19, 19, 1}, winners)) == false);
}

}  // namespace
}  // namespace netling::run_tests
