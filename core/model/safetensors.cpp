#include "model/safetensors.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "common/error.h"
#include "common/limits.h"

// A file is the length of a JSON header in eight bytes, the header, and the tensors' bytes.
static_assert(std::endian::native == std::endian::little, "Numbers are copied as they are stored.");

namespace netling {
namespace {

constexpr std::size_t length_bytes = sizeof(std::uint64_t);
constexpr const char* metadata_key = "__metadata__";

[[noreturn]] void refuse_truncated(std::size_t size, double needed) {
  refuse(code::bad_model,
         {"The model file is truncated: it has ", size, " bytes but needs at least ", needed, "."},
         {"Copy or download it again."});
}

[[noreturn]] void refuse_tensor(const std::string& name, const char* fault) {
  refuse(code::bad_model, {"The model file is corrupt: the tensor \"", name, "\" ", fault, "."});
}

/// Returns the header and the offset at which the tensors' bytes start.
std::pair<Json, std::size_t> read_header(std::string_view bytes) {
  if (bytes.empty()) refuse(code::bad_model, {"The model file is empty."});
  if (bytes.size() <= length_bytes) refuse_truncated(bytes.size(), length_bytes + 2);
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  if (bytes[length_bytes] != '{' || length > limits::file_bytes) {
    refuse(code::bad_model, {"This is not a Netling model file, or its start is corrupt: it does "
                             "not begin as a safetensors file does."});
  }
  if (length > bytes.size() - length_bytes) {
    refuse_truncated(bytes.size(), static_cast<double>(length + length_bytes));
  }
  return {parse_json(bytes.substr(length_bytes, length), code::bad_model,
                     "The model file is corrupt: its header"),
          length_bytes + length};
}

Json metadata_in(Json& header) {
  if (!header.contains(metadata_key)) return Json::object();
  Json metadata = std::move(header[metadata_key]);
  bool sound = metadata.is_object();
  for (const Json& value : metadata) sound = sound && value.is_string();
  if (!sound) refuse(code::bad_model, {"The model file is corrupt: its metadata is not text."});
  return metadata;
}

/// A list of whole numbers from a tensor's entry, as doubles, whose products cannot wrap around.
std::vector<double> whole_numbers(const Json& entry, const char* key, const std::string& name) {
  if (!entry.contains(key) || !entry[key].is_array()) refuse_tensor(name, "is not described fully");
  std::vector<double> numbers;
  for (const Json& number : entry[key]) {
    if (!number.is_number_unsigned() || number.get<double>() > std::numeric_limits<int>::max()) {
      refuse_tensor(name, "has an impossible size");
    }
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

std::string write_safetensors(const Safetensors& file) {
  Json header;
  header[metadata_key] = file.metadata;
  std::size_t size = 0;
  for (const Tensor& tensor : file.tensors) {
    Json& entry = header[tensor.name];
    entry["dtype"] = "F32";
    entry["shape"] = tensor.shape;
    entry["data_offsets"].push_back(size);
    size += tensor.values.size() * sizeof(float);
    entry["data_offsets"].push_back(size);
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // so that readers can map the numbers in place

  const std::uint64_t length = text.size();
  std::string bytes;
  bytes.reserve(length_bytes + text.size() + size);
  bytes.append(reinterpret_cast<const char*>(&length), length_bytes).append(text);
  for (const Tensor& tensor : file.tensors) {
    bytes.append(reinterpret_cast<const char*>(tensor.values.data()),
                 tensor.values.size() * sizeof(float));
  }
  return bytes;
}

Json read_safetensors_metadata(std::string_view bytes) {
  Json header = read_header(bytes).first;
  return metadata_in(header);
}

Safetensors read_safetensors(std::string_view bytes) {
  auto [header, start] = read_header(bytes);
  Safetensors file;
  file.metadata = metadata_in(header);
  const auto available = static_cast<double>(bytes.size() - start);
  double used = 0;
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    const std::string& name = entry.key();
    if (name == metadata_key) continue;
    Tensor tensor{name, {}, {}};
    double size = sizeof(float);
    for (const double extent : whole_numbers(*entry, "shape", name)) {
      tensor.shape.push_back(static_cast<int>(extent));
      size *= extent;
    }
    const std::vector<double> offsets = whole_numbers(*entry, "data_offsets", name);
    if ((*entry)["dtype"] != "F32") refuse_tensor(name, "is not float32");
    if (offsets.size() != 2 || offsets[1] - offsets[0] != size) {
      refuse_tensor(name, "has bytes that do not fit its shape");
    }
    if (offsets[1] > available) {
      refuse_truncated(bytes.size(), static_cast<double>(start) + offsets[1]);
    }
    used += size;
    if (used > available) refuse_tensor(name, "overlaps another");
    tensor.values.resize(static_cast<std::size_t>(size) / sizeof(float));
    bytes.copy(reinterpret_cast<char*>(tensor.values.data()), static_cast<std::size_t>(size),
               start + static_cast<std::size_t>(offsets[0]));
    file.tensors.push_back(std::move(tensor));
  }
  if (used != available) {
    refuse(code::bad_model,
           {"The model file is corrupt: it has ", available - used, " bytes too many."});
  }
  return file;
}

}  // namespace netling
