#include "model/recipe_schema.h"

namespace netling {
namespace {

/// Each choice of `optimizer` and `schedule` lists its settings by name, with their defaults.
constexpr const char* step_choices = R"({
  "optimizer": {
    "adam": ["Adapts each weight's step to the size of its gradients.",
      {"learningRate": 0.001, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}],
    "adamw": ["Adam that also shrinks the weights at each step.",
      {"learningRate": 0.001, "weightDecay": 0.01, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}],
    "sgd": ["Plain gradient descent.", {"learningRate": 0.01}],
    "momentum": ["Gradient descent that gathers speed.", {"learningRate": 0.01, "momentum": 0.9}],
    "nesterov": ["Momentum that looks one step ahead.", {"learningRate": 0.01, "momentum": 0.9}],
    "rmsprop": ["Divides each gradient by its recent size.",
      {"learningRate": 0.001, "smoothing": 0.99, "epsilon": 1e-8}],
    "muon": ["Takes orthogonal steps in the hidden layers, and Adam's elsewhere.",
      {"learningRate": 0.02, "momentum": 0.95, "weightDecay": 0, "embeddingFactor": 1.2,
       "outputFactor": 0.24, "vectorFactor": 0.24, "beta1": 0.9, "beta2": 0.95, "epsilon": 1e-8}],
    "mutation": ["Changes one weight at random by up to the rate, and keeps what helps.",
      {"learningRate": 1}]},
  "schedule": {
    "constant": ["The rate stays as it is.", {"warmup": 0}],
    "step": ["The rate drops at even intervals.", {"every": 10, "factor": 0.5, "warmup": 0}],
    "cosine": ["The rate falls along half a cosine wave until the last epoch.",
      {"floor": 0, "warmup": 0}],
    "linear": ["The rate holds, and then falls in a straight line until the last epoch.",
      {"hold": 0.3, "floor": 0, "warmup": 0}]}})";

constexpr const char* step_choice_settings = R"({
  "learningRate": {"exclusiveMinimum": 0, "maximum": 1e30, "description": "The size of each step."},
  "momentum": {"minimum": 0, "exclusiveMaximum": 1,
    "description": "The share of the last step's speed that is kept."},
  "weightDecay": {"minimum": 0, "maximum": 1e6,
    "description": "Each step takes this share of each weight, times the rate."},
  "beta1": {"minimum": 0, "exclusiveMaximum": 1, "advanced": true,
    "description": "How slowly the mean of the gradients moves."},
  "beta2": {"minimum": 0, "exclusiveMaximum": 1, "advanced": true,
    "description": "How slowly the mean of the squared gradients moves."},
  "smoothing": {"minimum": 0, "exclusiveMaximum": 1, "advanced": true,
    "description": "How slowly the mean of the squared gradients moves."},
  "epsilon": {"minimum": 1e-12, "maximum": 1, "advanced": true,
    "description": "Keeps the step finite where gradients are 0."},
  "embeddingFactor": {"minimum": 0, "maximum": 1e6, "advanced": true,
    "description": "Multiplies the rate for embeddings."},
  "outputFactor": {"minimum": 0, "maximum": 1e6, "advanced": true,
    "description": "Multiplies the rate for the output layer."},
  "vectorFactor": {"minimum": 0, "maximum": 1e6, "advanced": true,
    "description": "Multiplies the rate for biases and the weights of norms."},
  "hold": {"minimum": 0, "exclusiveMaximum": 1,
    "description": "The share of the epochs before the rate falls."},
  "warmup": {"minimum": 0, "description": "Epochs over which the rate first rises from 0."},
  "every": {"exclusiveMinimum": 0, "description": "Epochs between drops."},
  "factor": {"exclusiveMinimum": 0, "maximum": 1, "description": "Each drop multiplies by this."},
  "floor": {"minimum": 0, "maximum": 1, "description": "The last rate, as a share of the first."}})";

constexpr const char* step_properties = R"({
  "optimizer": {"default": {"type": "adam"}, "description": "How the weights are changed."},
  "schedule": {"default": {"type": "constant"}, "advanced": true,
    "description": "How the learning rate changes over time."},
  "batchSize": {"default": 32, "description": "Rows in each step. \"all\" takes every row.",
    "anyOf": [{"type": "integer", "minimum": 1, "maximum": 1e9}, {"enum": ["all"]}]},
  "l1": {"type": "number", "minimum": 0, "maximum": 1e6, "default": 0,
    "description": "Adds l1 × sign(weight) to each weight's gradient, which drives some to 0."},
  "l2": {"type": "number", "minimum": 0, "maximum": 1e6, "default": 0,
    "description": "Adds l2 × weight to each weight's gradient, which keeps them small."},
  "clipNorm": {"type": "number", "minimum": 0, "maximum": 1e30, "default": 0, "advanced": true,
    "description": "Scales the gradients down when their norm is above this. 0 never does."},
  "averaging": {"type": "number", "minimum": 0, "exclusiveMaximum": 1, "advanced": true,
    "description": "Validates and keeps a moving average of the weights, which retains this share of itself at each step."},
  "shuffle": {"type": "boolean", "default": true, "advanced": true,
    "description": "Takes the rows in a new order in each epoch."}})";

}  // namespace

Json trainer_schema() {
  const Json choices = parse_shallow_json(step_choices);
  const Json settings = parse_shallow_json(step_choice_settings);
  Json schema = parse_shallow_json(step_properties);
  for (const auto& [key, types] : choices.items()) {
    for (const auto& [name, type] : types.items()) {
      Json& choice = schema[key]["oneOf"].emplace_back();
      choice["type"] = "object";
      choice["description"] = type[0];
      choice["properties"]["type"]["const"] = name;
      for (const auto& [setting, value] : type[1].items()) {
        Json& property = choice["properties"][setting] = settings[setting];
        property["type"] = "number";
        property["default"] = value;
      }
    }
  }
  return schema;
}

}  // namespace netling
