#include "model/model_file.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "common/error.h"
#include "model/safetensors.h"
#include "model/stored_report.h"

namespace netling {
namespace {

/// CRC-32 as in zlib, so that Python's standard library can check a file.
class Crc32 {
 public:
  Crc32() {
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t crc = byte;
      for (auto& table : tables_) {
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320U);
        table[byte] = crc;
      }
    }
  }

  /// Of `name` followed by `content`.
  std::uint32_t operator()(std::string_view name, std::string_view content) const {
    std::uint32_t crc = ~0U;
    for (const std::string_view part : {name, content}) {
      const char* next = part.data();
      for (std::size_t words = part.size() / 4; words > 0; --words, next += 4) {
        std::uint32_t word = 0;
        std::memcpy(&word, next, 4);
        word ^= crc;
        crc = tables_[3][word & 255] ^ tables_[2][word >> 8 & 255] ^ tables_[1][word >> 16 & 255] ^
              tables_[0][word >> 24];
      }
      for (const char byte : part.substr(part.size() / 4 * 4)) {
        crc = tables_[0][(crc ^ static_cast<std::uint8_t>(byte)) & 255] ^ (crc >> 8);
      }
    }
    return ~crc;
  }

 private:
  /// Table n is for a byte that n more follow, so that four bytes are looked up at once.
  std::array<std::array<std::uint32_t, 256>, 4> tables_{};
};

/// The sum of each entry's CRC. A sum does not depend on their order, which other programs change
/// when they save the same contents again.
std::string checksum(const Safetensors& file) {
  const Crc32 crc;
  std::uint32_t sum = 0;
  for (auto entry = file.metadata.begin(); entry != file.metadata.end(); ++entry) {
    if (entry.key() != "checksum") sum += crc(entry.key(), entry->get_ref<const std::string&>());
  }
  for (const Tensor& tensor : file.tensors) {
    sum += crc(tensor.name, {reinterpret_cast<const char*>(tensor.values.data()),
                             tensor.values.size() * sizeof(float)});
  }
  return join({sum});
}

/// Returns the file's version.
long check_format(Json metadata) {
  if (metadata["format"] != "netling" || metadata["version"].is_null()) {
    refuse(code::bad_model, {"This safetensors file is not a Netling model, or is corrupt: its "
                             "metadata lacks Netling's format and version."});
  }
  const std::string version = metadata["version"];
  const long number = std::strtol(version.c_str(), nullptr, 10);
  if (number > model_file_version) {
    refuse(code::newer_version,
           {"The model file is of version ", version, ", newer than the version ",
            model_file_version, " that this Netling reads."},
           {"Update Netling."});
  }
  return number;
}

/// Version 1 stored no scale for images and arrays, because its reader divided pixels by 255. So
/// its networks take numbers as they are, and pixels from 0 to 1.
void migrate_version_1(Json& parts) {
  if (!parts.contains("encoder") || !parts["encoder"].is_object()) return;
  parts["encoder"]["divisor"] = 1;
  parts["encoder"]["white"] = 1;
}

}  // namespace

std::string write_model_file(ModelFile file) {
  if (file.parts.contains("report"))
    file.parts["report"] = pack_report(std::move(file.parts["report"]));
  Safetensors stored;
  stored.tensors = std::move(file.tensors);
  stored.metadata["format"] = "netling";
  stored.metadata["version"] = join({model_file_version});
  for (auto part = file.parts.begin(); part != file.parts.end(); ++part) {
    stored.metadata[part.key()] = part->dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  stored.metadata["checksum"] = checksum(stored);
  return write_safetensors(stored);
}

ModelFile read_model_file(std::string_view bytes) {
  const long version = check_format(read_safetensors_metadata(bytes));
  Safetensors stored = read_safetensors(bytes);
  if (const std::string sum = checksum(stored); stored.metadata["checksum"] != sum) {
    refuse(code::bad_model, {"The model file is corrupt: its contents do not match its checksum."},
           {"Copy or download it again."});
  }
  ModelFile file;
  file.tensors = std::move(stored.tensors);
  for (const char* name :
       {"recipe", "encoder", "labels", "threshold", "thresholds", "temperature", "familiarity",
        "report", "lineage", "background", "typical", "intervals", "overview", "training"}) {
    if (!stored.metadata.contains(name)) continue;
    file.parts[name] = parse_json(stored.metadata[name].get_ref<const std::string&>(),
                                  code::bad_model, join({"The model file is corrupt: its ", name}));
  }
  if (version == 1) migrate_version_1(file.parts);
  return file;
}

void read_parts(const std::function<void()>& read) {
  try {
    read();
  } catch (const Json::exception&) {
    refuse(code::bad_model, {"The model file is corrupt: part of its metadata is missing."});
  } catch (const Error& error) {
    if (std::string_view(error.code()) == code::bad_argument) {
      refuse(code::bad_model, {"The model file is corrupt: ", error.what()});
    }
    if (std::string_view(error.code()) != code::bad_recipe) throw;
    throw Error(code::bad_model, join({"The model file's recipe cannot be used. ", error.what()}),
                "", error.remedy());
  }
}

}  // namespace netling
