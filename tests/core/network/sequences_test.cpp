#include <doctest/doctest.h>

#include "network/attention_weights.h"
#include "network/stepper.h"
#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("layers on each step, and pooling, match PyTorch") { check_against_pytorch("steps"); }
TEST_CASE("recurrent layers match PyTorch") { check_against_pytorch("recurrence"); }
TEST_CASE("attention and transformers match PyTorch") { check_against_pytorch("attention"); }

/// These layers, and then a dense one of two units.
Json ending_in_dense(const std::string& layers) {
  return Json::parse(R"({"layers": [)" + layers + R"(, {"type": "dense", "units": 2}]})");
}

Sample text_to_continue(int steps) {
  Sample sample = random_text(steps, 7, 1, 0);
  sample.predicts_next = true;
  return sample;
}

TEST_CASE("the last layer pools a sequence by itself: its last step, if only that has seen all") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"type": "dense", "units": 3})", "mean"},
      {R"({"type": "gru", "units": 3})", "last"},
      {R"({"type": "attention"})", "mean"},
      {R"({"type": "attention", "causal": true})", "last"}};
  const Sample sample = random_sample(Shape::sequence(5, 4), 3, 2);
  for (const auto& [layer, take] : cases) {
    const std::string pooled = join({layer, R"(, {"type": "timePool", "take": ")", take, "\"}"});
    CHECK(Rig(ending_in_dense(layer), sample).outputs() ==
          Rig(ending_in_dense(pooled), sample).outputs());
  }
}

TEST_CASE("a row's answer does not depend on the rows beside it, and an empty row has one") {
  Sample sample = random_sample(Shape::sequence(20, 4), 9, 2);
  sample.lengths[4] = 0;
  Rig rig(ending_in_dense(R"({"type": "lookBack"}, {"type": "transformer"},
                             {"type": "lstm", "units": 5})"),
          sample);
  const std::vector<float> together = rig.outputs();
  CHECK(all_finite(together));
  for (const Row row : rig.rows) {
    std::vector<float> alone(2);
    rig.network.predict(rig.examples, {&row, 1}, alone);
    CHECK(alone == std::vector(together.begin() + 2 * row, together.begin() + 2 * row + 2));
  }
}

TEST_CASE("a sequence that is fed in parts gives the bits of a whole pass") {
  constexpr int steps = 21;
  for (const char* const layers :
       {R"({"type": "positions"}, {"type": "transformer", "heads": 2, "queryKeyNorm": true},
           {"type": "transformer", "between": "squaredRelu", "expansion": 8})",
        R"({"type": "lookBack"}, {"type": "rnn", "units": 5}, {"type": "gru", "units": 6},
           {"type": "lstm", "units": 7})"}) {
    Rig rig(ending_in_dense(join({R"({"type": "embedding", "units": 12},)", layers})),
            text_to_continue(steps));
    const std::vector<float> whole = rig.outputs();
    Stepper stepper(rig.network);
    for (const int part : {1, 3, steps}) {
      stepper.reset();
      for (int end = part; end <= steps; end += part) {
        const auto last = stepper.feed(std::span(rig.sample.inputs).subspan(end - part, part));
        CHECK(std::ranges::equal(last, std::span(whole).subspan(2 * (end - 1), 2)));
      }
    }
    CHECK((stepper.room() == 0) ==
          (std::string_view(layers).find("positions") != std::string::npos));
  }
}

TEST_CASE("a recurrent network goes on past the steps that it was made for") {
  const Json recipe = ending_in_dense(
      R"({"type": "embedding"}, {"type": "lookBack"}, {"type": "lstm", "units": 3})");
  Rig longer(recipe, text_to_continue(11));
  Rig shorter(recipe, text_to_continue(4));
  const std::vector<float> whole = longer.outputs();
  Stepper stepper(shorter.network);
  CHECK(std::ranges::equal(stepper.feed(longer.sample.inputs), std::span(whole).last(2)));
}

TEST_CASE("attention's weights are the softmax of each head's queries against its keys") {
  Rig rig(ending_in_dense(R"({"type": "attention", "heads": 2, "causal": true, "rotary": false})"),
          {.shape = Shape::sequence(3, 2), .inputs = {1, 0, 2, 3, 9, 9}, .lengths = {2}});
  // Each head's query and key are one of the two features.
  std::vector<Tensor> tensors = rig.network.tensors();
  tensors[0].values = {1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0};
  rig.network.load(tensors);
  const std::vector<Tensor> weights = attention_weights(rig.network, rig.examples, 0);
  REQUIRE(weights.size() == 1);
  CHECK(weights[0].name == "layers.0");
  CHECK(weights[0].shape == std::vector{2, 2, 2});
  // The second step's scores are 2 and 4 in one head, and 0 and 9 in the other.
  check_close(weights[0].values,
              std::vector<float>{1, 0, 0.11920292, 0.88079708, 1, 0, 0.00012339, 0.99987661}, 1e-6);
}

TEST_CASE("layers of sequences say what does not fit") {
  const auto refusal = [](const std::string& layers, const Sample& sample) {
    return refusal_of(ending_in_dense(layers).dump().c_str(), sample);
  };
  const Sample numbers = random_sample(Shape::sequence(3, 5), 1, 2);
  CHECK(refusal(R"({"type": "timePool"}, {"type": "gru", "units": 2})", numbers) ==
        "bad-recipe: layers[1]: gru needs a sequence, but layers[0] (timePool) gives 5 numbers. "
        "Move it before the layer that pools or flattens the steps.");
  CHECK(refusal(R"({"type": "attention"})", numbers).starts_with("bad-recipe: layers[0].heads: 4"));
  CHECK(refusal(R"({"type": "embedding"})", numbers).ends_with("For numbers, use a dense layer."));
  CHECK(
      refusal(R"({"type": "dense", "units": 2, "tied": true})", numbers).ends_with("Remove tied."));

  const Sample text = text_to_continue(3);
  CHECK(
      refusal(R"({"type": "dropout"})", text).starts_with("bad-recipe: layers[0]: dropout needs"));
  const std::string embedded = R"({"type": "embedding"},)";
  CHECK(refusal(embedded + R"({"type": "dense", "units": 2, "tied": true})", text)
            .ends_with("Give it 7 units, after a layer of 32."));
  for (const char* const peeks : {R"({"type": "transformer", "causal": false})",
                                  R"({"type": "timePool"})", R"({"type": "batchNorm"})"}) {
    CHECK(refusal(embedded + peeks, text).find("would see the characters") != std::string::npos);
  }
}

}  // namespace
}  // namespace netling::testing
