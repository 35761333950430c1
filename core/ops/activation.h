#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/operation.h"

namespace netling::ops {

/// A function of one number, and what a recipe calls it.
struct NamedFunction {
  std::string name;
  std::shared_ptr<const Activation> function;
};

/// The same function for every number.
[[gnu::cold]] Operation::Shared activate(Layout layout, NamedFunction function);

/// A function for each unit or channel.
Operation::Shared activate_each(Layout layout, std::vector<NamedFunction> functions);

/// eˣ / Σ eˣ, over a list.
Operation::Shared softmax(Layout layout);

}  // namespace netling::ops
