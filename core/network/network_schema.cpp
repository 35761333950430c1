#include "layers/builder.h"
#include "layers/losses.h"
#include "layers/weights.h"
#include "network/network.h"

namespace netling {
namespace {

constexpr const char* activation_schema = R"({
  "default": "linear",
  "description": "Turns a unit's sum into its output: one name, or one for each unit.",
  "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]})";

constexpr const char* network_properties = R"({
  "embeddings": {"type": "object", "advanced": true,
    "description": "Learned inputs, which the first layer reads after the encoded ones. Stated layers have none unless this is stated too.",
    "properties": {
      "numbers": {"enum": ["piecewiseLinear", "periodic", "mixed", "none"], "default": "piecewiseLinear",
        "description": "How each number becomes four more inputs. With mixed, every fourth member of an ensemble is periodic."}}},
  "augmentation": {
    "description": "Changes each training picture a little, against overfitting.",
    "anyOf": [{"type": "boolean"}, {"type": "object", "properties": {
      "shift": {"type": "number", "minimum": 0, "maximum": 0.5, "default": 0,
        "description": "The most that it moves, as a share of its side."},
      "crop": {"type": "number", "minimum": 0, "maximum": 0.5, "default": 0,
        "description": "The most that it zooms in or out, as a share of its side."},
      "turn": {"type": "number", "minimum": 0, "maximum": 180, "default": 0,
        "description": "The most that it turns, in degrees."},
      "flip": {"type": "boolean", "default": false,
        "description": "Mirrors half of the pictures from left to right."}}}]},
  "inputNoise": {"type": "number", "minimum": 0, "maximum": 100, "advanced": true,
    "description": "The deviation of noise that is added to each input in training."},
  "codeSize": {"type": "integer", "minimum": 1, "maximum": 4096,
    "description": "For reconstruction: how many numbers each row is squeezed into."},
  "layers": {"type": "array", "minItems": 1, "items": {"oneOf": []},
    "description": "The layers in order, the output layer included."},
  "loss": {"description": "What training makes smaller. It follows the output layer if absent.",
    "anyOf": [
      {"type": "string", "enum": []},
      {"type": "object", "properties": {
        "type": {"const": "huber", "default": "huber"},
        "delta": {"type": "number", "exclusiveMinimum": 0, "maximum": 1e30, "default": 1,
          "description": "The error at which the loss turns from square to straight."}}}]}})";

Json layer_schema(const LayerType& type) {
  Json schema = parse_shallow_json(type.schema);
  Json properties;
  properties["type"]["const"] = type.name;
  properties.update(schema["properties"]);
  if (type.shared_settings != nullptr) properties.update(parse_shallow_json(type.shared_settings));
  if (type.has_activation) {
    properties["activation"] = parse_shallow_json(activation_schema);
    properties["activation"]["anyOf"][0]["examples"] = Registry().activation_names();
  }
  if (type.has_weights) properties.update(parse_shallow_json(initial_weights_schema()));
  schema["properties"] = properties;
  schema["type"] = "object";
  return schema;
}

}  // namespace

Json network_schema() {
  Json schema = parse_shallow_json(network_properties);
  for (int rank = 0; rank <= LayerType::last_rank; ++rank) {
    for (const LayerType* type : layer_types()) {
      if (type->rank == rank) schema["layers"]["items"]["oneOf"].push_back(layer_schema(*type));
    }
  }
  for (const LossType& loss : loss_types()) schema["loss"]["anyOf"][0]["enum"].push_back(loss.name);
  return schema;
}

Json default_loss(const Json& output_layer) { return loss_for(Settings(output_layer)).name; }

}  // namespace netling
