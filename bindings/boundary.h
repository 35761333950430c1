#pragma once

// How values and errors cross between C++ and JavaScript. core.d.ts types what is exported.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "common/tensor.h"
#include "data/examples.h"

namespace netling::bindings {

using emscripten::val;

/// Plain objects cross as JSON text.
val to_js(const Json& json);
/// `undefined` gives null.
Json from_js(const val& value);

/// A list of row indexes; none for null.
std::vector<Row> row_list(const Json& rows);

/// A typed array with its own copy of `items`.
template <class Items>
val to_array(const Items& items) {
  return val(emscripten::typed_memory_view(items.size(), items.data())).template call<val>("slice");
}
val to_bytes(const std::string& text);

/// Fills `target` from a Uint8Array of at least that many bytes.
void copy_bytes(const val& bytes, std::span<std::byte> target);

/// The contents of a Uint8Array; empty for `undefined`. A std::string would first be filled with
/// zeros, which takes far longer than the copy.
class FileBytes {
 public:
  explicit FileBytes(const val& bytes);

  [[nodiscard]] std::string_view view() const { return {bytes_.get(), size_}; }

 private:
  std::size_t size_;
  std::unique_ptr<char[]> bytes_;  // NOLINT(*-c-arrays)
};

/// A std::vector with the contents of a Uint8Array; empty for `undefined`.
template <class Items>
Items from_bytes(const val& bytes) {
  Items items;
  if (bytes.isUndefined()) return items;
  items.resize(bytes["length"].as<std::size_t>() / sizeof(typename Items::value_type));
  copy_bytes(bytes, std::as_writable_bytes(std::span(items)));
  return items;
}

/// `[{name, shape, values}]`.
val to_js(const std::vector<Tensor>& tensors);

/// `{failure: {code, message, path, remedy}}` for the exception that is being handled.
val current_failure();

template <auto Function, class... Arguments>
val guarded(Arguments... arguments) {
  try {
    return Function(arguments...);
  } catch (...) {
    return current_failure();
  }
}

/// What a function is to the lean binaries. The worker records each call that `changes` an object,
/// to repeat it in a full binary.
enum class Lean : std::uint8_t { absent, reads, changes };

#ifdef NETLING_LEAN

/// Adds to the module's list `changing`.
void list_as_changing(const char* name);

template <auto Function, Lean role = Lean::absent>
void expose([[maybe_unused]] const char* name) {
  if constexpr (role != Lean::absent) emscripten::function(name, Function);
  if constexpr (role == Lean::changes) list_as_changing(name);
}

#else

/// Exports a function. Its exceptions are returned and not thrown, as one that left WebAssembly
/// would reach JavaScript without its message, and would leave the stack pointer where it was.
template <auto Function, Lean = Lean::absent>
void expose(const char* name) {
  [name]<class... Arguments>(val (*)(Arguments...)) {
    emscripten::function(name, &guarded<Function, Arguments...>);
  }(Function);
}

#endif

}  // namespace netling::bindings
