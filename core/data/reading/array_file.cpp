#include "data/reading/array_file.h"

#include <bit>
#include <cmath>
#include <cstdint>

#include "common/error.h"
#include "common/limits.h"
#include "data/characters.h"
#include "data/dataset.h"
#include "data/reading/numbers.h"
#include "data/wording.h"

namespace netling {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t most_axes = 4;

std::uint64_t bits_of(std::string_view bytes, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bits = bits << 8U | static_cast<unsigned char>(bytes[big_endian ? at : bytes.size() - 1 - at]);
  }
  return bits;
}

double half_value(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  if (exponent == 31) return no_number;
  const double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000U) != 0 ? -size : size;
}

[[noreturn]] void refuse_header(std::string_view what) {
  refuse(code::bad_data, {what, " has a header that is broken or cut short."});
}

/// Two zero bytes, the element's type, the number of axes, and their sizes, all big-endian.
void read_idx_header(ArrayFile& file, std::string_view what) {
  const std::string_view bytes = file.body;
  const char type = bytes[2];
  const auto axes = static_cast<std::size_t>(static_cast<unsigned char>(bytes[3]));
  if (bytes.size() < 4 + 4 * axes) refuse_header(what);
  file.big_endian = true;
  file.element = type == 0x08   ? ArrayFile::Element::unsigned_whole
                 : type >= 0x0d ? ArrayFile::Element::real
                                : ArrayFile::Element::signed_whole;
  file.element_bytes = type <= 0x09 ? 1 : type == 0x0b ? 2 : type == 0x0e ? 8 : 4;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    file.sizes.push_back(static_cast<std::size_t>(bits_of(bytes.substr(4 + 4 * axis, 4), true)));
  }
  file.body.remove_prefix(4 + 4 * axes);
}

/// What follows `'key':` in the Python dictionary of an npy header.
std::string_view npy_entry(std::string_view header, std::string_view key, std::string_view what) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_header(what);
  return trimmed(header.substr(colon + 1));
}

/// Takes the digits at the start of `text`. A number past any file's size stays past it.
std::size_t take_size(std::string_view& text) {
  std::uint64_t size = 0;
  for (; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    size = std::min<std::uint64_t>(10 * size + (text[0] - '0'), limits::file_bytes + 1);
  }
  return static_cast<std::size_t>(size);
}

void read_npy_header(ArrayFile& file, std::string_view what) {
  const std::string_view bytes = file.body;
  if (bytes.size() < 12) refuse_header(what);
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const std::uint64_t length = bits_of(bytes.substr(8, start - 8), false);
  if (length > bytes.size() - start) refuse_header(what);
  const std::string_view header = bytes.substr(start, static_cast<std::size_t>(length));
  file.body.remove_prefix(start + header.size());

  std::string_view type = npy_entry(header, "descr", what);  // such as '<f4'
  if (type.size() < 4) refuse_header(what);
  const char letter = type[0] == '[' ? 'V' : type[2];
  file.big_endian = type[1] == '>';
  type.remove_prefix(3);
  const std::size_t size = take_size(type);
  const bool is_whole =
      (letter == 'u' || letter == 'i' || letter == 'b') && std::has_single_bit(size) && size <= 8;
  const bool is_real = letter == 'f' && (size == 2 || size == 4 || size == 8);
  if (!is_whole && !is_real && (letter != 'U' || size == 0)) {
    refuse(code::bad_data, {what, " holds objects or records, not plain numbers."},
           {"Save it with "
            "array.astype(\"float32\"), or labels with astype(str)."});
  }
  file.element = static_cast<ArrayFile::Element>(letter == 'b' ? 'u' : letter);
  file.element_bytes = letter == 'U' ? 4 * size : size;
  file.fortran_order = npy_entry(header, "fortran_order", what).starts_with("True");

  std::string_view shape = npy_entry(header, "shape", what);  // such as (60000, 28, 28)
  if (!shape.starts_with('(') || shape.find(')') == std::string_view::npos) refuse_header(what);
  shape = shape.substr(0, shape.find(')'));
  if (shape.find('-') != std::string_view::npos) refuse_header(what);
  while (!shape.empty() && file.sizes.size() <= most_axes) {
    if (is_digit(shape[0])) {
      file.sizes.push_back(take_size(shape));
    } else {
      shape.remove_prefix(1);
    }
  }
}

}  // namespace

bool is_array_file(std::string_view bytes) {
  if (bytes.starts_with(npy_magic)) return true;
  return bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 && bytes[2] >= 0x08 &&
         bytes[2] <= 0x0e && bytes[2] != 0x0a && bytes[3] != 0;
}

double ArrayFile::operator[](std::size_t index) const {
  if (fortran_order) {  // the first axis moves fastest
    std::size_t place = 0;
    for (std::size_t axis = sizes.size(); axis-- > 0; index /= sizes[axis]) {
      place = place * sizes[axis] + index % sizes[axis];
    }
    index = place;
  }
  const std::uint64_t bits =
      bits_of({body.data() + index * element_bytes, element_bytes}, big_endian);
  if (element == Element::unsigned_whole) return static_cast<double>(bits);
  if (element == Element::signed_whole) {
    const std::size_t spare = 64 - 8 * element_bytes;
    return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  if (element_bytes == 2) return half_value(bits);
  if (element_bytes == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

ArrayFile open_array_file(std::string_view bytes, std::string_view what) {
  check_limit(static_cast<double>(bytes.size()), limits::file_bytes, "bytes");
  if (!is_array_file(bytes)) refuse(code::bad_data, {what, " is neither IDX nor npy."});
  ArrayFile file;
  file.body = bytes;
  if (bytes.starts_with(npy_magic)) {
    read_npy_header(file, what);
  } else {
    read_idx_header(file, what);
  }
  if (file.sizes.empty() || file.sizes.size() > most_axes) {
    refuse(code::bad_data, {what,
                            " must have from one to four axes: the examples, and at most "
                            "height, width and channels."});
  }
  // In floating point, where a product of sizes cannot wrap around.
  auto needed = static_cast<double>(file.element_bytes);
  for (const std::size_t size : file.sizes) needed *= static_cast<double>(size);
  if (needed == 0) refuse(code::bad_data, {what, " is empty: it has no rows."});
  check_limit(needed, limits::file_bytes, "bytes by its header");
  check_limit(static_cast<double>(file.sizes[0]), limits::rows, "rows");
  if (needed != static_cast<double>(file.body.size())) {
    refuse(code::bad_data, {what, " should have ", needed, " bytes after its header, but has ",
                            file.body.size(), ". It may be cut short or damaged."});
  }
  return file;
}

}  // namespace netling
