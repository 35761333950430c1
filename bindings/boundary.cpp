#include "boundary.h"

#include <cstdint>
#include <new>
#include <stdexcept>

#include "common/error.h"
#include "common/schema.h"

namespace netling::bindings {
namespace {

val failure(const Error& error) {
  val details = val::object();
  details.set("code", error.code());
  details.set("message", std::string(error.what()));  // a bare pointer is read as Latin-1
  if (!error.path().empty()) details.set("path", error.path());
  if (!error.remedy().empty()) details.set("remedy", error.remedy());
  val result = val::object();
  result.set("failure", details);
  return result;
}

val out_of_memory() {
  const std::string remedy =
      "Use fewer rows, a smaller network or a smaller batch, or dispose of data and runs that are "
      "no longer needed.";
  return failure({"out-of-memory", "There is not enough memory. " + remedy, "", remedy});
}

}  // namespace

val to_js(const Json& json) {
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  return val::global("JSON").call<val>("parse", text);
}

Json from_js(const val& value) {
  if (value.isUndefined()) return nullptr;
  const auto text = val::global("JSON").call<std::string>("stringify", value);
  return parse_json(text, code::bad_argument, "An argument");
}

std::vector<Row> row_list(const Json& rows) {
  std::vector<Row> list;
  for (const Json& row : rows) {
    if (!row.is_number_unsigned() || row.get<std::uint64_t>() != row.get<Row>()) {
      refuse(code::bad_argument, {"A row is a whole number from 0, not ", row.dump(), "."});
    }
    list.push_back(row.get<Row>());
  }
  return list;
}

val to_bytes(const std::string& text) {
  return to_array(std::span(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
}

void copy_bytes(const val& bytes, std::span<std::byte> target) {
  auto* start = reinterpret_cast<std::uint8_t*>(target.data());
  val(emscripten::typed_memory_view(target.size(), start))
      .call<void>("set", bytes.call<val>("subarray", 0, target.size()));
}

FileBytes::FileBytes(const val& bytes)
    : size_(bytes.isUndefined() ? 0 : bytes["length"].as<std::size_t>()), bytes_(new char[size_]) {
  if (size_ > 0) copy_bytes(bytes, std::as_writable_bytes(std::span(bytes_.get(), size_)));
}

val to_js(const std::vector<Tensor>& tensors) {
  val list = val::array();
  for (const Tensor& tensor : tensors) {
    val item = val::object();
    item.set("name", tensor.name);
    item.set("shape", to_js(Json(tensor.shape)));
    item.set("values", to_array(tensor.values));
    list.call<void>("push", item);
  }
  return list;
}

val current_failure() {
  try {
    throw;
  } catch (const Error& error) {
    return failure(error);
  } catch (const Json::exception& error) {
    // The library's own messages start with an id in brackets.
    const std::string message = error.what();
    return failure({code::bad_argument,
                    "An argument is not valid:" + message.substr(message.find(']') + 1) + "."});
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::length_error&) {
    return out_of_memory();
  } catch (const std::exception& error) {
    return failure({"engine-failed", error.what()});
  }
}

}  // namespace netling::bindings
