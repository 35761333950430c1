#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "data/data_helpers.h"

namespace netling::data_test {
namespace {

/// Grey pictures, each with its class and the number of the scene that it shows.
class Album {
 public:
  /// A few waves, which `scene` decides, seen from `shift` pixels to the side.
  void add_shot(int scene, double shift, const std::string& label) {
    Random random(scene);
    std::array<float, 12> waves{};
    for (float& number : waves) number = random.uniform(-0.9F, 0.9F);
    add(scene, label, [&](int x, int y) {
      double sum = 0;
      for (std::size_t at = 0; at < waves.size(); at += 3) {
        sum += std::sin(waves.at(at) * (x + shift) + waves.at(at + 1) * y + 4 * waves.at(at + 2));
      }
      return 128 + 28 * sum;
    });
  }

  /// A 1, whose place, slant and weight are its writer's.
  void add_stroke(int scene, const std::string& label) {
    Random random(scene);
    const float middle = 6 + 0.3F * random.normal();
    const float slant = 0.2F * random.normal();
    const float weight = random.uniform(1, 2);
    add(scene, label, [&](int x, int y) {
      const double away = std::abs(x - (middle + slant * (y - 6.0)));
      return 240 * std::clamp(weight - away, 0.0, 1.0);
    });
  }

  [[nodiscard]] Dataset data() const {
    return from_pictures(pixels_, std::array{side, side, 1}, labels_);
  }

  /// How many scenes are in both lists of rows.
  [[nodiscard]] std::size_t shared(const std::vector<Row>& some,
                                   const std::vector<Row>& others) const {
    std::set<int> seen;
    for (const Row row : some) seen.insert(scenes_[row]);
    std::size_t count = 0;
    for (const Row row : others) count += seen.erase(scenes_[row]);
    return count;
  }

 private:
  static constexpr int side = 12;

  void add(int scene, const std::string& label, const std::function<double(int, int)>& grey) {
    for (int at = 0; at < side * side; ++at) {
      pixels_.push_back(static_cast<std::uint8_t>(grey(at % side, at / side) + noise_.below(8)));
    }
    labels_.push_back(label);
    scenes_.push_back(scene);
  }

  Random noise_{1};
  std::vector<std::uint8_t> pixels_;
  std::vector<std::string> labels_;
  std::vector<int> scenes_;
};

}  // namespace

TEST_CASE("bursts stay on one side of the split and in one fold, in any order") {
  Album album;
  for (int shot = 0; shot < 5; ++shot) {
    for (int scene = 0; scene < 30; ++scene)
      album.add_shot(scene, 0.2 * shot, scene < 20 ? "a" : "b");
  }
  const Problem problem(album.data(), Json::object());
  CHECK(said(problem.notes()) == doctest::Contains("almost the same stay together"));
  const Split& split = problem.split();
  CHECK(split.test.size() == 30);
  CHECK(album.shared(split.train, split.test) + album.shared(split.train, split.validation) == 0);
  for (const Split& fold : problem.folds(4)) CHECK(album.shared(fold.train, fold.test) == 0);
  for (const Split& part : problem.folds_of(split.train, 7)) {
    CHECK(album.shared(part.train, part.test) == 0);
  }
  CHECK(Problem(album.data(), problem.settings()).split().test == split.test);

  const Problem loose(album.data(), {{"split", {{"group", false}}}});
  CHECK(album.shared(loose.split().train, loose.split().test) > 0);
}

TEST_CASE("the frames of a film stay together, however far it drifts") {
  Album album;
  for (int scene = 0; scene < 8; ++scene) {
    for (int frame = 0; frame < 15; ++frame)
      album.add_shot(scene, 0.4 * frame, scene < 4 ? "a" : "b");
  }
  const Problem problem(album.data(), Json::object());
  for (const Split& fold : problem.folds(4)) CHECK(album.shared(fold.train, fold.test) == 0);
}

TEST_CASE("pictures that merely look alike are not lumped") {
  Album album;
  for (int scene = 0; scene < 100; ++scene) album.add_stroke(scene, "one");
  for (int scene = 100; scene < 130; ++scene) album.add_shot(scene, 0, "other");
  const Problem problem(album.data(), Json::object());
  CHECK(problem.cases(problem.rows()) > 120);
  CHECK(said(problem.notes()) != doctest::Contains("flatter"));
}

TEST_CASE("a class that is one burst is still split, with a caution") {
  Album album;
  for (int shot = 0; shot < 20; ++shot) album.add_shot(0, 0.1 * (shot % 3), "still");
  for (int scene = 1; scene <= 20; ++scene) album.add_shot(scene, 0, "varied");
  const Problem problem(album.data(), Json::object());
  CHECK(said(problem.notes()) == doctest::Contains(R"(of "still" are nearly all one or two)"));
  CHECK(std::ranges::count_if(problem.split().test, [](Row row) { return row < 20; }) == 4);
}

}  // namespace netling::data_test
