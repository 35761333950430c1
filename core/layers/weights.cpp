#include "layers/weights.h"

#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "common/limits.h"
#include "layers/tied.h"

namespace netling {
namespace {

/// Appends nested lists of numbers that have `shape`.
void append_given(const Settings& list, std::span<const int> shape, std::vector<float>& values) {
  if (shape.empty()) {
    if (!list.is_number() || !std::isfinite(list.number())) list.refuse({"expected a number."});
    values.push_back(list.number());
    return;
  }
  if (!list.is_list() || list.size() != shape.front()) {
    list.refuse(
        {"expected a list of ", shape.front(), shape.size() > 1 ? " lists" : " numbers", "."},
        {"Give one entry for each unit, with one weight for each of its inputs."});
  }
  for (int at = 0; at < shape.front(); ++at) append_given(list[at], shape.subspan(1), values);
}

/// Xavier: variance 2 / (fan in + fan out). He: 2 / fan in.
Initial scaled_to_fans(std::string_view name, double fan_in, double fan_out) {
  if (name == "zeros") return {};
  const double variance = 2 / (name.starts_with("he") ? fan_in : fan_in + fan_out);
  if (name.ends_with("Normal")) return {.deviation = static_cast<float>(std::sqrt(variance))};
  return Initial::within(static_cast<float>(std::sqrt(3 * variance)));
}

double count_of(const std::vector<int>& shape) {
  return std::reduce(shape.begin(), shape.end(), 1.0, std::multiplies<double>());
}

}  // namespace

const char* initial_weights_schema() {
  return R"({
  "init": {"default": "xavierUniform", "advanced": true,
    "description": "How the weights start. Biases start at 0, or like the weights if a range or a deviation is given.",
    "anyOf": [
      {"type": "string", "enum": ["xavierUniform", "xavierNormal", "heUniform", "heNormal", "zeros"]},
      {"type": "object", "title": "Uniform range", "properties": {
        "min": {"type": "number", "minimum": -1e6, "maximum": 1e6, "default": -1,
          "description": "The low end of a uniform range."},
        "max": {"type": "number", "minimum": -1e6, "maximum": 1e6, "default": 1,
          "description": "The high end of a uniform range."}}},
      {"type": "object", "title": "Normal", "required": ["deviation"], "properties": {
        "deviation": {"type": "number", "minimum": 0, "maximum": 1e6, "examples": [1],
          "description": "The standard deviation of a normal distribution around 0."}}}]},
  "weights": {"type": "array", "advanced": true,
    "description": "The weights to start from, as nested lists with one entry for each unit."},
  "biases": {"type": "array", "items": {"type": "number"}, "advanced": true,
    "description": "The biases to start from, one for each unit."}
})";
}

int add_weights(Builder& builder, const Settings& settings, std::string_view name,
                const std::vector<int>& shape, Initial initial) {
  if (const double count = count_of(shape); count > limits::parameters) {
    settings.refuse(
        {"this layer would have ", count, " weights, and the limit is ", limits::parameters, "."},
        {"Make it or the layer before it smaller."}, code::over_limit);
  }
  return builder.parameter(name, shape, Parameter::Kind::weights, std::move(initial));
}

bool has_biases(const Settings& settings) {
  return !settings.has("bias") || settings["bias"].flag();
}

std::vector<int> weights_and_biases(Builder& builder, const Settings& settings,
                                    const std::vector<int>& shape, std::string_view prefix) {
  const double count = count_of(shape);
  Initial weights;
  Initial biases;
  if (!settings.has("init")) {
    weights = scaled_to_fans("xavierUniform", count / shape[0], count / shape[1]);
  } else if (const Settings init = settings["init"]; init.is_text()) {
    weights = scaled_to_fans(init.text(), count / shape[0], count / shape[1]);
  } else if (init.has("deviation")) {
    weights = biases = {.deviation = init["deviation"].number()};
  } else {
    weights = biases = {.low = init["min"].number(), .high = init["max"].number()};
    if (weights.low > weights.high) init.refuse({"min is above max."}, {"Swap them."});
  }
  if (settings.has("weights")) append_given(settings["weights"], shape, weights.given);
  if (settings.has("biases")) append_given(settings["biases"], {shape.data(), 1}, biases.given);

  std::vector parameters{
      settings.has("tied") && settings["tied"].flag()
          ? embedding_table(builder, settings, shape)
          : add_weights(builder, settings, join({prefix, "weight"}), shape, std::move(weights))};
  if (has_biases(settings)) {
    parameters.push_back(builder.parameter(join({prefix, "bias"}), {shape[0]},
                                           Parameter::Kind::unpenalised, std::move(biases)));
  } else if (settings.has("biases")) {
    settings["biases"].refuse({"this layer has no biases."},
                              {"Remove these, or set bias to true."});
  }
  return parameters;
}

std::vector<int> scales_and_shifts(Builder& builder, std::string_view prefix, bool has_shifts) {
  const auto add = [&](const char* name, Initial initial) {
    return builder.parameter(join({prefix, name}), {builder.layout().shape.channels},
                             Parameter::Kind::unpenalised, std::move(initial));
  };
  std::vector parameters{add("weight", Initial::ones())};
  if (has_shifts) parameters.push_back(add("bias", {}));
  return parameters;
}

}  // namespace netling
