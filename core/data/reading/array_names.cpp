#include "data/reading/array_names.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "common/error.h"
#include "common/limits.h"
#include "data/characters.h"
#include "data/distinct.h"
#include "data/store.h"

namespace netling {
namespace {

/// The names in an npy file, or none unless each is text and differs from the others.
std::vector<std::string> distinct_names(std::string_view bytes) {
  std::vector<std::string> names;
  try {
    const ArrayFile file = open_array_file(bytes, "The names");
    if (file.element == ArrayFile::Element::text && file.count() <= limits::columns) {
      names = texts_of(file);
    }
  } catch (const Error&) {
    return {};  // pandas gives its names as Python objects, which only Python can read.
  }
  Dictionary seen;
  for (const std::string& name : names) {
    if (!name.empty()) seen.add(name);
  }
  return seen.size() == names.size() ? names : std::vector<std::string>();
}

bool name_columns(Table& table, const std::vector<std::string>& names) {
  if (names.size() != table.columns.size() - table.answer_columns) return false;
  for (const Column& answer : std::span(table.columns).subspan(names.size())) {
    if (std::ranges::find(names, answer.name) != names.end()) return false;
  }
  for (std::size_t at = 0; at < names.size(); ++at) table.columns[at].name = names[at];
  return true;
}

/// Leaves labels as they are unless each is the number of a name. Those of a regression are not.
void name_classes(Table& table, const std::vector<std::string>& names) {
  std::vector<std::string> labels;
  for (const double number : table.columns.back().numbers) {
    const bool is_index = number >= 0 && number < static_cast<double>(names.size());
    if (!is_index || number != std::trunc(number)) return;
    labels.push_back(names[static_cast<std::size_t>(number)]);
  }
  if (labels.empty()) return;
  table.columns.pop_back();
  add_labels(table, class_column(labels));
}

}  // namespace

// NumPy keeps text as UTF-32, padded with zeros.
std::vector<std::string> texts_of(const ArrayFile& file) {
  ArrayFile letters = file;
  letters.element = ArrayFile::Element::unsigned_whole;
  letters.element_bytes = 4;
  letters.fortran_order = false;
  const std::size_t length = file.element_bytes / 4;
  std::vector<std::string> texts;
  for (std::size_t index = 0; index < file.count(); ++index) {
    std::string text;
    for (std::size_t at = 0; at < length; ++at) {
      const auto letter = static_cast<std::uint32_t>(letters[index * length + at]);
      const bool is_valid = letter < 0xd800 || (letter > 0xdfff && letter <= 0x10ffff);
      if (letter != 0) append_utf8(text, is_valid ? letter : 0xfffd);
    }
    texts.emplace_back(trimmed(text));
  }
  return texts;
}

void apply_names(Table& table, const ArrayNames& names) {
  const bool has_columns = table.columns.size() > table.answer_columns;
  if (has_columns && !names.columns.empty() &&
      !name_columns(table, distinct_names(names.columns))) {
    add_note(table.notes, {"Left out feature_names, which is not one text for each column."});
  }
  if (table.answers == Table::Answers::labels && !names.classes.empty()) {
    name_classes(table, distinct_names(names.classes));
  }
}

}  // namespace netling
