#include "layers/attention.h"

#include <cmath>

#include "common/limits.h"
#include "layers/weights.h"
#include "ops/attention.h"
#include "ops/linear.h"

namespace netling {

void project(Builder& builder, const Settings& settings, Projection projection) {
  const auto [prefix, units, gives_output] = projection;
  const Layout input = builder.layout();
  Builder::require_room(settings, input.shape.with_units(units));
  const char* const key =
      gives_output && settings.has("outputDeviation") ? "outputDeviation" : "deviation";
  const Initial initial =
      settings.has(key) ? Initial{.deviation = settings[key].number()}
                        : Initial::within(1 / std::sqrt(static_cast<float>(input.shape.channels)));
  std::vector parameters{add_weights(builder, settings, join({prefix, "weight"}),
                                     {units, input.shape.channels}, initial)};
  if (has_biases(settings)) {
    parameters.push_back(
        builder.parameter(join({prefix, "bias"}), {units}, Parameter::Kind::unpenalised));
  }
  builder.apply(std::make_shared<ops::Linear>(input, units, has_biases(settings)), parameters);
}

void attend(Builder& builder, const Settings& settings) {
  const Shape shape = builder.layout().shape;
  const int heads = settings["heads"].whole();
  if (shape.channels % heads != 0) {
    settings["heads"].refuse({heads, " heads cannot share out the ", shape_in_words(shape),
                              " that ", builder.source(), " gives."},
                             {"Put a dense or embedding layer of ", 8 * heads,
                              " units before it, or another multiple of ", heads, "."});
  }
  if (shape.steps > limits::attended_steps) {
    settings.refuse({"attention compares every pair of steps. There are ", shape.steps,
                     ", and the limit is ", limits::attended_steps, "."},
                    {"Use shorter sequences, or a recurrent layer."}, code::over_limit);
  }
  project(builder, settings, {"qkv.", 3 * shape.channels});
  const bool is_causal =
      settings.has("causal") ? settings["causal"].flag() : builder.predicts_next();
  builder.apply(ops::attention(builder.layout(), {.heads = heads,
                                                  .is_causal = is_causal,
                                                  .rotates = settings["rotary"].flag(),
                                                  .normalises = settings["queryKeyNorm"].flag()}));
  project(builder, settings, {"out.", shape.channels, true});
}

}  // namespace netling
