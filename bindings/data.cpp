// Reading and describing data sets.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "boundary.h"
#include "common/error.h"
#include "data/dataset.h"
#include "data/reading/records.h"
#include "objects.h"

namespace netling::bindings {
namespace {

val is_array(const val& head) { return val(is_array_file(FileBytes(head).view())); }

val check_size_of_table(std::size_t rows, std::size_t columns) {
  check_table_size(rows, columns);
  return val::undefined();
}

val count_rows(int id, const val& piece, std::size_t size, const val& options) {
  return val(
      text_at(id).counter.take(FileBytes(piece).view(), size, read_options(from_js(options))));
}

/// Takes the next piece of a text of `size` bytes, which JavaScript then need not hold whole.
val add_text(int id, const val& piece, std::size_t size) {
  std::string& text = text_at(id).kept;
  text.reserve(size);
  text += FileBytes(piece).view();
  return val::undefined();
}

/// Reads the text that was added. Returns false, and holds nothing, when it is not UTF-8.
val hold_table(int id, const val& options, const val& on_progress) {
  std::string text = std::exchange(text_at(id).kept, {});
  if (!is_utf8(text)) return val(false);
  ReadOptions settings = read_options(from_js(options));
  settings.on_progress = [&](double share) { on_progress(share); };
  hold(id, read_table_or_text(std::move(text), settings));
  return val(true);
}

val hold_numbers(int id, const val& names, const val& numbers) {
  return hold(id, from_numbers(from_js(names).get<std::vector<std::string>>(),
                               from_bytes<std::vector<double>>(numbers)));
}

val hold_arrays(int id, const val& examples, const val& labels, const val& names) {
  return hold(
      id, read_arrays(FileBytes(examples).view(), FileBytes(labels).view(),
                      {FileBytes(names["columns"]).view(), FileBytes(names["classes"]).view()}));
}

val hold_encoded(int id, const val& x, const val& shape, const val& each_row) {
  return hold(
      id, from_encoded(from_bytes<std::vector<float>>(x), from_js(shape).get<std::vector<int>>(),
                       from_bytes<std::vector<std::int32_t>>(each_row["classes"]),
                       from_bytes<std::vector<float>>(each_row["values"]),
                       from_bytes<std::vector<std::int32_t>>(each_row["lengths"])));
}

val add_notes(int id, const val& notes) {
  return hold(id, data_at(id).with_notes(from_js(notes).get<std::vector<std::string>>()));
}

val name_data(int id, const std::string& name) { return hold(id, data_at(id).with_name(name)); }

val describe_data(int id) { return to_js(describe(data_at(id))); }

val read_rows(int id, const val& rows) {
  return to_js(row_objects(data_at(id), row_list(from_js(rows))));
}

val read_pictures(int id, const val& rows, const val& shape) {
  const auto sizes =
      shape.isUndefined() ? std::vector<int>() : emscripten::vecFromJSArray<int>(shape);
  return to_array(picture_bytes(data_at(id), row_list(from_js(rows)), sizes));
}

}  // namespace

EMSCRIPTEN_BINDINGS(data) {
  expose<is_array>("isArrayFile");
  expose<check_size_of_table>("checkTableSize");
  expose<count_rows>("countRows");
  expose<add_text>("addText");
  expose<hold_table>("holdTable");
  expose<hold_numbers, Lean::changes>("holdNumbers");
  expose<hold_arrays>("holdArrays");
  expose<hold_encoded>("holdEncoded");
  expose<add_notes>("addNotes");
  expose<name_data>("nameData");
  expose<describe_data, Lean::reads>("describeData");
  expose<read_rows, Lean::reads>("readRows");
  expose<read_pictures>("readPictures");
}

}  // namespace netling::bindings
