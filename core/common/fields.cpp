#include "common/fields.h"

#include <algorithm>
#include <cstdint>

#include "common/error.h"

namespace netling::fields {

std::string take_name(std::string_view& names) {
  const std::size_t end = std::min(names.find(','), names.size());
  std::string name;
  bool starts_word = false;
  for (const char letter : names.substr(0, end)) {
    if (letter != '_' && letter != ' ') {
      name += starts_word ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    starts_word = letter == '_';
  }
  names.remove_prefix(std::min(end + 1, names.size()));
  return name;
}

std::string name_at(std::string_view names, int index) {
  for (; index > 0; --index) take_name(names);
  return take_name(names);
}

int index_of(std::string_view names, const Json& name) {
  const auto& wanted = name.get_ref<const std::string&>();
  std::string_view left = names;
  for (int index = 0; !left.empty(); ++index) {
    if (take_name(left) == wanted) return index;
  }
  refuse(code::bad_argument, {"\"", wanted, "\" is not one of ", names, "."});
}

Json from_number(double number) {
  if (number != std::trunc(number) || std::abs(number) > 0x1p53) return number;
  return static_cast<std::int64_t>(number);
}

std::int64_t to_count(const Json& json) {
  const double number = json;
  if (number < 0 || number > 0x1p53 || number != std::trunc(number)) {
    refuse(code::bad_argument, {number, " is not a count."});
  }
  return static_cast<std::int64_t>(number);
}

}  // namespace netling::fields
