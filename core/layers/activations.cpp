#include "layers/activations.h"

#include <utility>

#include "ops/activation.h"

namespace netling {

Settings for_neuron(const Settings& setting, int unit, int units) {
  if (!setting.is_list()) return setting;
  if (setting.size() != units) {
    setting.refuse(
        {"this list has ", setting.size(), " entries, but the layer has ", units, " units."},
        {"Give one for each."});
  }
  return setting[unit];
}

void activate(Builder& builder, const Settings& activation) {
  const Layout layout = builder.layout();
  const auto function_of = [&](const Settings& name) {
    return ops::NamedFunction{std::string(name.text()), builder.registry().activation(name)};
  };
  if (activation.is_list()) {
    std::vector<ops::NamedFunction> functions;
    for (int unit = 0; unit < layout.shape.channels; ++unit) {
      const Settings name = for_neuron(activation, unit, layout.shape.channels);
      if (name.text() == "softmax")
        name.refuse({"softmax is for a whole layer."}, {"Name it alone."});
      functions.push_back(function_of(name));
    }
    builder.apply(ops::activate_each(layout, std::move(functions)));
  } else if (activation.text() == "softmax") {
    if (layout.shape.is_image || layout.shape.channels < 2) {
      activation.refuse({"softmax needs a dense layer of two or more units."},
                        {"For one, use sigmoid."});
    }
    builder.apply(ops::softmax(layout));
  } else if (activation.text() != "linear") {
    builder.apply(ops::activate(layout, function_of(activation)));
  }
}

}  // namespace netling
