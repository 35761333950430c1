#include "data/dataset.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "common/error.h"
#include "common/lean.h"
#include "common/limits.h"
#include "data/categories.h"
#include "data/pictures/derived.h"
#include "data/reading/records.h"
#include "data/reading/typing.h"
#include "data/sequences/steps.h"
#include "data/store.h"

namespace netling {
namespace {

/// An empty store for `numbers` inputs in rows of `sizes`.
std::shared_ptr<Dataset::Store> store_for(Dataset::Kind kind, std::size_t numbers,
                                          std::span<const int> sizes) {
  auto store = std::make_shared<Dataset::Store>();
  store->kind = kind;
  store->shape = shape_of(sizes, code::bad_data);
  const auto width = static_cast<std::size_t>(store->shape.size());
  if (numbers == 0) refuse(code::bad_data, {"The data is empty: it has no rows."});
  if (numbers % width != 0) {
    refuse(code::bad_data,
           {"The inputs are ", counted(numbers, "number"), ", which is no whole number of rows of ",
            width, "."},
           {"Check the shape."});
  }
  store->table.rows = numbers / width;
  check_limit(static_cast<double>(store->table.rows), limits::rows, "rows");
  return store;
}

[[noreturn]] void refuse_answers(std::size_t answers, std::size_t rows) {
  refuse(code::bad_data,
         {"There are ", counted(rows, "example"), " but ", counted(answers, "label"), "."},
         {"Check that the two belong together."});
}

}  // namespace

Dataset::Kind Dataset::kind() const { return store_->kind; }
Dataset::Origin Dataset::origin() const { return store_->origin; }
std::size_t Dataset::rows() const { return store_->table.rows; }
const std::vector<std::string>& Dataset::files() const { return store_->files; }
Frame Dataset::frame() const { return {store_->shape, store_->fit}; }
DerivedPictures* Dataset::derived_pictures() const { return store_->derived_pictures.get(); }
const std::shared_ptr<const Corpus>& Dataset::corpus() const { return store_->corpus; }
bool Dataset::is_array() const { return store_->is_array; }
const Table& Dataset::table() const { return store_->table; }

Examples Dataset::inputs() const {
  return {.shape = store_->shape,
          .count = rows(),
          .values = store_->values,
          .bytes = store_->bytes,
          .lengths = store_->lengths};
}

std::vector<std::string> Dataset::notes() const {
  Notes notes = earlier_notes_;
  for (const std::string& note : table().notes) notes.push_back(note);
  return notes;
}

Dataset Dataset::with_notes(std::vector<std::string> notes) const {
  Dataset copy = *this;
  copy.earlier_notes_ = std::move(notes);
  for (const std::string& note : earlier_notes_) copy.earlier_notes_.push_back(note);
  return copy;
}

Dataset Dataset::with_name(std::string name) const {
  Dataset copy = *this;
  copy.name_ = std::move(name);
  return copy;
}

Shape shape_of(std::span<const int> sizes, const char* code) {
  double size = 1;
  for (const int length : sizes) size *= std::max(length, 0);
  if (sizes.empty() || sizes.size() > 3 || size == 0) {
    refuse(code,
           {"One row's shape must be [numbers] or [height, width, channels], each at least 1."});
  }
  check_limit(size, limits::parameters, "numbers in one row");
  if (sizes.size() == 1) return Shape::flat(sizes[0]);
  return Shape::image(sizes[0], sizes[1], sizes.size() == 3 ? sizes[2] : 1);
}

Json shape_json(Shape shape) {
  Json sizes = Json::array();
  if (shape.is_image) {
    sizes.push_back(shape.height);
    sizes.push_back(shape.width);
  }
  if (shape.is_sequence()) sizes.push_back(shape.steps);
  sizes.push_back(shape.channels);
  return sizes;
}

Table array_as_table(const Examples& inputs) {
  leave_to_full_binary();
  if (!inputs.lengths.empty()) refuse_different_lengths();
  const auto width = static_cast<std::size_t>(inputs.shape.size());
  check_table_size(inputs.count, width);
  Table table;
  table.rows = inputs.count;
  for (std::size_t at = 0; at < width; ++at) {
    std::vector<double> numbers(table.rows);
    for (std::size_t row = 0; row < table.rows; ++row) numbers[row] = inputs[row * width + at];
    table.columns.push_back(number_column(join({"column", at + 1}), std::move(numbers)));
  }
  return table;
}

Dataset table_as_array(const Table& table, Shape shape) {
  leave_to_full_binary();
  const auto width = static_cast<std::size_t>(shape.size());
  if (const std::size_t given = table.columns.size() - table.answer_columns; given != width) {
    refuse(code::bad_data,
           {"The model reads images or encoded rows of shape ", shape_json(shape).dump(),
            ", not a table of ", counted(given, "column"), "."});
  }
  const auto store =
      store_for(Dataset::Kind::encoded, table.rows * width, std::array{shape.size()});
  store->values.resize(table.rows * width);
  for (std::size_t at = 0; at < width; ++at) {
    const Column& column = table.columns[at];
    for (Row row = 0; row < table.rows; ++row) {
      if (column.type != ColumnType::number ||
          !(std::abs(column.numbers[row]) <= std::numeric_limits<float>::max())) {
        refuse(code::bad_data, {"The model needs a number in every cell, and ",
                                in_quotes(column.name), " has none at ", table.place(row), "."});
      }
      store->values[row * width + at] = static_cast<float>(column.numbers[row]);
    }
  }
  return Dataset(store);
}

Column class_column(std::span<const std::string> labels) {
  Column column;
  column.type = ColumnType::category;
  for (const std::string& label : labels) {
    if (!is_utf8(label)) refuse(code::bad_data, {"A label is not UTF-8 text."});
    column.cells.add(trimmed(label));
  }
  column.values = categories_of(column, false);
  column.merged = true;
  column.distinct = column.values.size();
  return column;
}

void add_labels(Table& table, Column labels) {
  const std::size_t count = std::max(labels.cells.size(), labels.numbers.size());
  if (count != table.rows) refuse_answers(count, table.rows);
  labels.name = "label";
  table.columns.push_back(std::move(labels));
  table.answers = Table::Answers::labels;
  table.answer_columns = 1;
}

void add_values(Table& table, std::span<const double> values) {
  if (values.empty() || values.size() % table.rows != 0) refuse_answers(values.size(), table.rows);
  const std::size_t width = values.size() / table.rows;
  check_limit(static_cast<double>(width), limits::columns, "targets");
  for (std::size_t target = 0; target < width; ++target) {
    std::vector<double> numbers(table.rows);
    for (std::size_t row = 0; row < table.rows; ++row) numbers[row] = values[row * width + target];
    table.columns.push_back(
        number_column(width == 1 ? "value" : join({"value", target + 1}), std::move(numbers)));
  }
  table.answers = Table::Answers::values;
  table.answer_columns = width;
}

Dataset from_pictures(std::vector<std::uint8_t> pixels, std::span<const int> shape,
                      std::span<const std::string> labels, std::vector<std::string> files,
                      Fit fit) {
  check_limit(static_cast<double>(pixels.size()), limits::working_bytes, "bytes of pixels");
  const auto store = store_for(Dataset::Kind::images, pixels.size(), shape);
  store->origin = Dataset::Origin::pictures;
  store->bytes = std::move(pixels);
  store->fit = fit;
  store->derived_pictures = std::make_shared<DerivedPictures>();
  if (!labels.empty()) add_labels(store->table, class_column(labels));
  if (!files.empty() && files.size() != store->table.rows) {
    refuse(code::bad_argument, {"Give one file name for each picture, or none."});
  }
  store->files = std::move(files);
  return Dataset(store);
}

Dataset from_numbers(std::span<const std::string> names, std::span<const double> numbers) {
  if (names.empty() || numbers.empty() || numbers.size() % names.size() != 0) {
    refuse(code::bad_data, {numbers.size(), " numbers do not fill ", names.size(), " columns."});
  }
  const auto store = std::make_shared<Dataset::Store>();
  Table& table = store->table;
  table.rows = numbers.size() / names.size();
  check_table_size(table.rows, names.size());
  for (std::size_t at = 0; at < names.size(); ++at) {
    std::vector<double> column(table.rows);
    for (std::size_t row = 0; row < table.rows; ++row)
      column[row] = numbers[row * names.size() + at];
    table.columns.push_back(number_column(names[at], std::move(column)));
  }
  return Dataset(store);
}

Dataset from_encoded(std::vector<float> x, std::span<const int> shape,
                     std::span<const std::int32_t> classes, std::span<const float> values,
                     std::span<const std::int32_t> lengths) {
  check_limit(4.0 * static_cast<double>(x.size()), limits::working_bytes, "bytes of inputs");
  const auto store = store_for(Dataset::Kind::encoded, x.size(), shape);
  if (shape.size() == 2) {
    store->lengths = take_padding(x, Shape::sequence(shape[0], shape[1]), lengths);
  } else if (!lengths.empty()) {
    refuse(code::bad_data, {"Only rows of shape [steps, features] can have lengths."},
           {"For one number a step, give the shape [steps, 1]."});
  }
  const auto bad = std::ranges::find_if(x, [](float number) { return !std::isfinite(number); });
  if (bad != x.end()) {
    refuse(code::bad_data,
           {"Row ", (bad - x.begin()) / store->shape.size() + 1,
            " has an input that is NaN or infinite."},
           {"Fill it in first."});
  }
  store->origin = Dataset::Origin::encoded;
  store->values = std::move(x);
  if (!classes.empty()) {
    const auto [least, most] = std::ranges::minmax(classes);
    if (least < 0) refuse(code::bad_data, {"Class numbers start at 0, but one is ", least, "."});
    check_limit(most + 1.0, limits::categories, "classes");
    add_labels(store->table, number_column("", {classes.begin(), classes.end()}));
    store->table.answers = Table::Answers::class_numbers;
  } else if (!values.empty()) {
    add_values(store->table, std::vector<double>(values.begin(), values.end()));
  }
  return Dataset(store);
}

}  // namespace netling
