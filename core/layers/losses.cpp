#include "layers/losses.h"

#include <array>

namespace netling {
namespace {

bool suits(const LossType& loss, const Settings& layer) {
  return layer.has("activation") && layer["activation"].is_text() &&
         layer["activation"].text() == loss.activation;
}

}  // namespace

std::span<const LossType> loss_types() {
  static constexpr auto table = std::to_array<LossType>({
      {"squaredError", squared_error},
      {"absoluteError", absolute_error},
      {"huber", huber},
      {"poisson", poisson, "exponential"},
      {"binaryCrossEntropy", binary_cross_entropy, "sigmoid"},
      {"crossEntropy", cross_entropy, "softmax", true},
  });
  return table;
}

const LossType& loss_for(const Settings& output_layer) {
  for (const LossType& loss : loss_types()) {
    if (loss.activation != nullptr && suits(loss, output_layer)) return loss;
  }
  return loss_types().front();
}

Loss read_loss(const Settings& loss, const Settings& output_layer) {
  const LossType* type = nullptr;
  for (const LossType& known : loss_types()) {
    if (loss.type() == known.name) type = &known;
  }
  if (type == nullptr) loss.refuse({"there is no loss named \"", loss.type(), "\"."});
  if (type->activation != nullptr && !suits(*type, output_layer)) {
    loss.refuse({type->name, " needs a ", type->activation, " output, which ", output_layer.place(),
                 " does not have."},
                {"Set its activation to \"", type->activation, "\", or the loss to \"",
                 loss_for(output_layer).name, "\"."});
  }
  return {type, loss.has("delta") ? loss["delta"].number() : 1};
}

}  // namespace netling
