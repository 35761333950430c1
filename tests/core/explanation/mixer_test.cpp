#include "explanation/mixer.h"

#include "explanation/support.h"

namespace netling::run_tests {
namespace {

/// Checks a chain of random swaps against whole networks. Returns whether the first layer was
/// split.
bool check_against_whole(const Dataset& data, const Json& recipe) {
  Run run(data, recipe);
  run.advance(12);
  Model model = run.model();
  Mixer split(model, model.answering());
  Mixer whole(model, model.answering(), false);
  const FeatureRows rows = background_of(model);
  split.load(rows);
  whole.load(rows);

  Random random(2);
  std::vector<Swap> swaps;
  std::vector<Row> sources;
  for (int at = 0; at < 60; ++at) {
    const bool restarts = at % 20 == 0;
    if (restarts) sources.assign(rows.columns.size(), random.below(32));
    const auto column = static_cast<int>(random.below(static_cast<std::uint32_t>(sources.size())));
    const Row to = random.below(32);
    swaps.push_back({column, std::exchange(sources[column], to), to, restarts});
  }
  const Predictions expected = whole.answer(swaps).predicted;
  static_cast<void>(split.answer(std::span(swaps).first(10)));
  const Predictions rest = split.answer(std::span(swaps).subspan(10)).predicted;
  for (std::size_t at = 10; at < swaps.size(); ++at) {
    // The sums of the first layer round differently.
    CHECK(answer_at(rest, at - 10, 0) == doctest::Approx(answer_at(expected, at, 0)).epsilon(1e-5));
  }
  CHECK(answer_at(expected, 20, 0) != answer_at(expected, 40, 0));
  return split.cost() < whole.cost();
}

TEST_CASE("a network that is split behind its first layer answers as the whole one") {
  const Dataset data = made_up_table(120);
  CHECK(check_against_whole(data, small_recipe("band")));
  CHECK(check_against_whole(reviews(120), with(review_recipe(), {{"embeddings", Json::object()}})));
  CHECK(check_against_whole(
      data, with(small_recipe("amount"), R"({"members": 4, "embeddings": {}})"_recipe)));
  CHECK(check_against_whole(data, with(small_recipe("amount"), R"({"layers": [{"type": "batchNorm"},
      {"type": "dense", "units": 1, "activation": "linear"}]})"_recipe)));
  CHECK(check_against_whole(data, with(small_recipe("side"), R"({"layers": [
      {"type": "dense", "units": 1, "activation": "sigmoid"}]})"_recipe)));
}

TEST_CASE("a network whose columns meet before its first dense layer is not split") {
  const Dataset data = made_up_table(120);
  CHECK(!check_against_whole(data, with(small_recipe("side"), R"({"derived": [
      {"type": "product", "of": ["a", "b"]}]})"_recipe)));
  for (const Json& first :
       {R"({"type": "layerNorm"})"_recipe,
        R"({"type": "residual", "layers": [{"type": "dense", "units": 4}]})"_recipe}) {
    Json recipe = small_recipe("side");
    recipe["layers"].insert(recipe["layers"].begin(), first);
    CHECK(!check_against_whole(data, recipe));
  }
}

}  // namespace
}  // namespace netling::run_tests
