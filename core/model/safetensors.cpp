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
constexpr std::string_view model_file = "model file";

/// The bytes of one number, or 0 for a type that the format lacks.
int size_of_type(std::string_view type) {
  if (type == "BOOL" || type == "U8" || type == "I8" || type.starts_with("F8_")) return 1;
  if (type == "F16" || type == "BF16" || type == "I16" || type == "U16") return 2;
  if (type == "F32" || type == "I32" || type == "U32") return 4;
  return type == "F64" || type == "I64" || type == "U64" ? 8 : 0;
}

/// A file whose header has been parsed.
class SafetensorsReader {
 public:
  /// `what` is its name in messages: `model file`.
  SafetensorsReader(std::string_view bytes, std::string_view what) : bytes_(bytes), what_(what) {
    if (bytes.empty()) refuse(code::bad_model, {"The ", what, " is empty."});
    if (bytes.size() <= length_bytes) refuse_truncated(length_bytes + 2);
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), length_bytes);
    if (bytes[length_bytes] != '{' || length > limits::file_bytes) {
      refuse(code::bad_model,
             {"This is not a ", what == model_file ? "Netling " : "", what,
              ", or its start is corrupt: it does not begin as a safetensors file does."});
    }
    if (length > bytes.size() - length_bytes) {
      refuse_truncated(static_cast<double>(length + length_bytes));
    }
    header_ = parse_json(bytes.substr(length_bytes, length), code::bad_model,
                         join({"The ", what, " is corrupt: its header"}));
    start_ = length_bytes + length;
  }

  [[nodiscard]] Json take_metadata() {
    if (!header_.contains(metadata_key)) return Json::object();
    Json metadata = std::move(header_[metadata_key]);
    bool sound = metadata.is_object();
    for (const Json& value : metadata) sound = sound && value.is_string();
    if (!sound) refuse_corrupt({"its metadata is not text"});
    return metadata;
  }

  /// Their bytes add up to those of the file.
  [[nodiscard]] std::vector<TensorBytes> tensors() const {
    std::vector<TensorBytes> all;
    std::size_t unused = bytes_.size() - start_;
    for (auto entry = header_.begin(); entry != header_.end(); ++entry) {
      if (entry.key() == metadata_key) continue;
      all.push_back(tensor(entry.key(), *entry));
      if (all.back().bytes.size() > unused) refuse_tensor(entry.key(), "overlaps another");
      unused -= all.back().bytes.size();
    }
    if (unused > 0) refuse_corrupt({"it has ", unused, " bytes too many"});
    return all;
  }

  [[noreturn]] void refuse_tensor(const std::string& name, const char* fault) const {
    refuse_corrupt({"the tensor \"", name, "\" ", fault});
  }

 private:
  [[noreturn]] void refuse_corrupt(TextParts fault) const {
    refuse(code::bad_model, {"The ", what_, " is corrupt: ", join(fault), "."});
  }

  [[noreturn]] void refuse_truncated(double needed) const {
    refuse(code::bad_model,
           {"The ", what_, " is truncated: it has ", bytes_.size(), " bytes but needs at least ",
            needed, "."},
           {"Copy or download it again."});
  }

  /// A list of whole numbers from a tensor's entry, as doubles, whose products cannot wrap around.
  std::vector<double> whole_numbers(const Json& entry, const char* key,
                                    const std::string& name) const {
    if (!entry.contains(key) || !entry[key].is_array())
      refuse_tensor(name, "is not described fully");
    std::vector<double> numbers;
    for (const Json& number : entry[key]) {
      if (!number.is_number_unsigned() || number.get<double>() > std::numeric_limits<int>::max()) {
        refuse_tensor(name, "has an impossible size");
      }
      numbers.push_back(number);
    }
    return numbers;
  }

  [[nodiscard]] TensorBytes tensor(const std::string& name, const Json& entry) const {
    TensorBytes tensor{name, {}, {}, {}};
    double size = 1;
    for (const double extent : whole_numbers(entry, "shape", name)) {
      tensor.shape.push_back(static_cast<int>(extent));
      size *= extent;
    }
    const std::vector<double> offsets = whole_numbers(entry, "data_offsets", name);
    if (entry.contains("dtype") && entry["dtype"].is_string())
      tensor.type = entry["dtype"].get<std::string>();
    if (size_of_type(tensor.type) == 0) refuse_tensor(name, "has no known type");
    size *= size_of_type(tensor.type);
    if (offsets.size() != 2 || offsets[1] - offsets[0] != size) {
      refuse_tensor(name, "has bytes that do not fit its shape");
    }
    const double end = static_cast<double>(start_) + offsets[1];
    if (end > static_cast<double>(bytes_.size())) refuse_truncated(end);
    tensor.bytes = bytes_.substr(start_ + static_cast<std::size_t>(offsets[0]),
                                 static_cast<std::size_t>(size));
    return tensor;
  }

  std::string_view bytes_;
  std::string_view what_;
  Json header_;
  std::size_t start_ = 0;  // of the tensors' bytes
};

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
  return SafetensorsReader(bytes, model_file).take_metadata();
}

Safetensors read_safetensors(std::string_view bytes) {
  SafetensorsReader reader(bytes, model_file);
  Safetensors file;
  file.metadata = reader.take_metadata();
  for (TensorBytes& tensor : reader.tensors()) {
    if (tensor.type != "F32") reader.refuse_tensor(tensor.name, "is not float32");
    file.tensors.push_back({std::move(tensor.name), std::move(tensor.shape), tensor.floats()});
  }
  return file;
}

std::vector<TensorBytes> list_safetensors(std::string_view bytes) {
  return SafetensorsReader(bytes, "weights file").tensors();
}

}  // namespace netling
