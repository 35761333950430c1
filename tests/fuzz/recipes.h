#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "common/random.h"
#include "common/text.h"
#include "data/dataset.h"
#include "model/generation.h"
#include "model/recipe.h"

/// Working recipes with their data, and edits to them. Changing the bytes of JSON nearly always
/// breaks its syntax; edits to its tree reach the checks behind the parser.
namespace netling::fuzz {

struct Sample {
  Dataset data;
  Json recipe;
};

inline const std::vector<Sample>& samples() {
  static const std::vector<Sample> all = [] {
    Random random(1);
    std::string text = "a,b,kind,day,y\n";
    for (int row = 0; row < 24; ++row) {
      text += join({random.normal(), ",", row % 5 == 0 ? "" : join({random.uniform()}), ",k",
                    row % 3, ",2020-01-", 1 + row, ",", row % 2, "\n"});
    }
    const Dataset table = read_table(text);
    text = "a,kind,y\n";
    for (int row = 0; row < 24; ++row) {
      text += join({row % 2 == 0 ? "a good " : "差 é ", row, ",k", row % 3, ",", row % 2, "\n"});
    }
    const Dataset texts = read_table(text);
    std::vector<std::uint8_t> pixels(6 * 36);
    for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(random.below(256));
    const Dataset images = from_pictures(pixels, std::array{6, 6, 1},
                                         std::vector<std::string>{"u", "v", "w", "u", "v", "w"});
    return std::vector<Sample>{
        {table, Json::parse(R"({"target":"y","epochs":2,"batchSize":8,"derived":["squares"],
          "columns":{"kind":{"encode":"oneHot","base":"k0"}},"split":{"validation":0.2,"test":0.2},
          "optimizer":{"type":"adam"},"layers":[{"type":"dense","units":3,"activation":"tanh"},
          {"type":"dropout","rate":0.1},{"type":"dense","units":1,"activation":"sigmoid"}]})")},
        {table, Json::parse(R"({"target":["a","b"],"epochs":3,"optimizer":{"type":"mutation"},
          "layers":[{"type":"dense","units":2,"activation":"step"},{"type":"dense","units":2}]})")},
        {images, Json::parse(R"({"epochs":2,"optimizer":{"type":"nesterov"},"layers":[
          {"type":"conv2d","filters":2,"kernel":3,"activation":"relu"},{"type":"batchNorm"},
          {"type":"maxPool2d","size":2},{"type":"flatten"},
          {"type":"dense","units":3,"activation":"softmax"}]})")},
        {table, Json::parse(R"({"target":"y","epochs":2,"members":3,"averaging":0.5,"temperature":2,
          "earlyStopping":true,"split":{"validation":0.2},"embeddings":{"numbers":"piecewiseLinear"},
          "layers":[{"type":"dense","units":2},{"type":"residual","layers":[{"type":"layerNorm"},
          {"type":"dense","units":2}]},{"type":"dense","units":1,"activation":"sigmoid"}]})")},
        {texts, Json::parse(R"({"target":"y","epochs":2,"columns":{"kind":"embedding",
          "a":{"type":"text","width":3,"maxTerms":12}},
          "layers":[{"type":"dense","units":1,"activation":"sigmoid"}]})")},
        {texts, Json::parse(R"({"target":"y","epochs":2,"columns":{"a":{"maxLength":6}},
          "layers":[{"type":"embedding","units":2},{"type":"gru","units":2},
          {"type":"dense","units":1,"activation":"sigmoid"}]})")},
        {from_encoded({1, 20, 3, 40, 5, 60, 7, 80}, std::array{2, 2}, std::array{0, 1}, {},
                      std::array{2, 1}),
         Json::parse(R"({"epochs":2,"layers":[{"type":"attention","heads":1},
          {"type":"dense","units":1,"activation":"sigmoid"}]})")},
        {table, Json::parse(R"({"target":"a","epochs":2,"averaging":0.5,"split":{"validation":0.4},
          "layers":[{"type":"dense","units":1}]})")},
        {table, Json::parse(R"({"task":"reconstruction","epochs":2,"inputNoise":0.1,
          "columns":{"day":"ignore"}})")},
        {read_table("a,u,v\n1,0,1\n2,1,1\n3,1,0\n4,0,0\n"), Json::parse(R"({"target":["u","v"],
          "task":"multiLabel","epochs":2,"layers":[{"type":"dense","units":2,"activation":"sigmoid"}]})")},
        {read_text("One fish, two fish.\n差 é fish.\n"),
         Json::parse(R"({"epochs":2,"context":4,"layers":[{"type":"embedding","units":2},
          {"type":"transformer","heads":1}]})")}};
  }();
  return all;
}

/// What a model makes of its data: the rows with their predictions, or some more text.
inline std::string answers_of(Model& model, const Dataset& data) {
  if (model.encoder().language() == nullptr) return model.score(data).csv;
  return model.generate("fish", {.length = 12, .seed = 1});
}

inline void gather_nodes(Json& node, std::vector<Json*>& nodes) {
  nodes.push_back(&node);
  if (!node.is_structured()) return;
  for (Json& child : node) gather_nodes(child, nodes);
}

/// Every key and every name that a recipe can hold, and the samples' columns.
inline const std::vector<std::string>& recipe_words() {
  static const std::vector<std::string> words = [] {
    std::vector<std::string> found{"a", "b", "kind", "day", "y", "k1", "0", ""};
    Json schema = recipe_schema();
    std::vector<Json*> nodes;
    gather_nodes(schema, nodes);
    for (const Json* node : nodes) {
      if (node->is_string() && node->dump().find(' ') == std::string::npos) found.push_back(*node);
      if (!node->contains("properties")) continue;
      for (const auto& property : node->at("properties").items()) found.push_back(property.key());
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }();
  return words;
}

template <class List>
auto& pick(FuzzedDataProvider& script, List& list) {
  return list[script.ConsumeIntegralInRange<std::size_t>(0, list.size() - 1)];
}

inline Json draw_value(FuzzedDataProvider& script, const std::vector<Json*>& nodes) {
  static constexpr std::array edges{-1.0,   0.5,        0.999,  1e-40, 1001.0, 65536.0,
                                    0x1p31, 0x1p32 + 1, 0x1p53, 3e38,  1e300};
  switch (script.ConsumeIntegralInRange(0, 7)) {
    case 0:
      return script.ConsumeIntegralInRange(0, 9);
    case 1:
      return pick(script, edges);
    case 2:
      return pick(script, recipe_words());
    case 3:
      return script.ConsumeBool();
    case 4:
      return {{"type", pick(script, recipe_words())}};
    case 5:
      return Json::array({draw_value(script, nodes)});
    case 6:
      return *pick(script, nodes);
    default:
      return script.ConsumeBool() ? Json() : Json::array();
  }
}

/// Makes up to four changes: a value replaced, added or removed.
inline void edit_json(FuzzedDataProvider& script, Json& root) {
  for (int edits = script.ConsumeIntegralInRange(0, 4); edits > 0; --edits) {
    std::vector<Json*> nodes;
    gather_nodes(root, nodes);
    Json& node = *pick(script, nodes);
    const int action = script.ConsumeIntegralInRange(0, 3);
    const Json value = draw_value(script, nodes);
    if (action == 0 && node.is_structured() && !node.empty()) {
      node.erase(std::next(node.begin(),
                           script.ConsumeIntegralInRange<std::ptrdiff_t>(0, std::ssize(node) - 1)));
    } else if (action > 1 && node.is_object()) {
      node[pick(script, recipe_words())] = value;
    } else if (action > 1 && node.is_array()) {
      node.push_back(value);
    } else if (&node != &root) {
      node = value;
    }
  }
}

}  // namespace netling::fuzz
