#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "common/error.h"
#include "common/limits.h"
#include "data/dataset.h"
#include "data/encoding/array_scale.h"
#include "data/reading/array_file.h"
#include "data/reading/array_names.h"
#include "data/reading/records.h"
#include "data/reading/typing.h"
#include "data/sequences/steps.h"
#include "data/store.h"

namespace netling {
namespace {

/// Narrower arrays are measurements, which need a table's scaling; wider ones are pixels or
/// embeddings, which would only be slowed by it.
constexpr std::size_t widest_array_table = 256;

std::vector<double> all_numbers(const ArrayFile& file) {
  check_limit(static_cast<double>(file.count()), limits::cells, "cells");
  std::vector<double> numbers(file.count());
  for (std::size_t index = 0; index < numbers.size(); ++index) numbers[index] = file[index];
  return numbers;
}

Column text_labels(const ArrayFile& file) {
  Table table;
  table.rows = file.count();
  Cells& cells = table.columns.emplace_back().cells;
  for (const std::string& label : texts_of(file)) cells.add(label);
  type_columns(table, {}, 0);
  return std::move(table.columns[0]);
}

/// The classes of [row][class] values that have a single 1 in each row, or nothing.
std::vector<double> one_hot_classes(std::span<const double> values, std::size_t width) {
  std::vector<double> classes;
  for (std::size_t start = 0; start < values.size(); start += width) {
    const auto row = values.subspan(start, width);
    const auto one = std::ranges::find(row, 1.0);
    if (one == row.end() || std::ranges::count(row, 0.0) + 1 != std::ssize(row)) return {};
    classes.push_back(static_cast<double>(one - row.begin()));
  }
  return classes;
}

void read_label_text(Table& table, std::string_view text) {
  // Counting the lines tells whether the first is a header, where its looks cannot.
  ReadOptions options;
  options.header = false;
  Dataset labels = read_table(text, options);
  if (labels.rows() == table.rows + 1) {
    options.header = true;
    labels = read_table(text, options);
  }
  const std::vector<Column>& columns = labels.table().columns;
  if (columns.size() > 1) {
    add_note(table.notes, {"Took the last of the labels file's columns as the labels."});
  }
  for (const std::string& note : labels.table().notes) table.notes.push_back(note);
  add_labels(table, columns.back());
}

void read_labels(Table& table, std::string_view bytes) {
  if (!is_array_file(bytes)) {
    read_label_text(table, bytes);
    return;
  }
  const ArrayFile file = open_array_file(bytes, "The labels file");
  if (file.sizes.size() > 2) {
    refuse(code::bad_data, {"The labels file holds images. The two files may be swapped."});
  }
  if (file.element == ArrayFile::Element::text) {
    add_labels(table, text_labels(file));
    return;
  }
  std::vector<double> numbers = all_numbers(file);
  const std::size_t width = numbers.size() / file.sizes[0];
  if (width > 1 && file.sizes[0] == table.rows) {
    std::vector<double> classes = one_hot_classes(numbers, width);
    if (classes.empty()) {
      add_values(table, numbers);
      return;
    }
    add_note(table.notes, {"The labels are one-hot rows, so each is read as its class's number."});
    numbers = std::move(classes);
  }
  add_labels(table, number_column("", std::move(numbers)));
}

void read_measurements(Table& table, const ArrayFile& file, std::size_t width) {
  check_table_size(table.rows, width);
  for (std::size_t at = 0; at < width; ++at) {
    std::vector<double> numbers(table.rows);
    for (std::size_t row = 0; row < table.rows; ++row) numbers[row] = file[row * width + at];
    table.columns.push_back(number_column(join({"column", at + 1}), std::move(numbers)));
  }
}

/// True when every number is a whole one from 0 to 255. Refuses what is not finite, apart from
/// the NaN that may pad [row, step, feature].
bool holds_byte_values(const ArrayFile& file) {
  bool holds = true;
  for (std::size_t index = 0; index < file.count(); ++index) {
    const double number = file[index];
    const bool may_pad = std::isnan(number) && file.sizes.size() == 3;
    if (!may_pad && !(std::abs(number) <= std::numeric_limits<float>::max())) {
      refuse(code::bad_data,
             {"Example ", index / (file.count() / file.sizes[0]) + 1,
              " has a number that is NaN or infinite."},
             {"Fill it in first."});
    }
    holds = holds && number >= 0 && number <= 255 && number == std::trunc(number);
  }
  return holds;
}

/// Flat rows of pixels, as many as a square has, are images. That changes none of their numbers.
void find_square(const std::shared_ptr<Dataset::Store>& store) {
  const auto side = static_cast<int>(std::sqrt(store->shape.size()));
  if (store->shape.is_image || side * side != store->shape.size()) return;
  std::vector<Row> rows(store->table.rows);
  std::iota(rows.begin(), rows.end(), Row{0});
  if (fills_byte_range(Dataset(store).inputs(), rows)) store->shape = Shape::image(side, side, 1);
}

/// Keeps the numbers as they are written, in bytes where those hold them.
void read_pixels(Dataset::Store& store, const ArrayFile& file) {
  const bool is_bytes =
      file.element == ArrayFile::Element::unsigned_whole && file.element_bytes == 1;
  const bool as_bytes = is_bytes || holds_byte_values(file);

  std::vector<int> sizes;
  for (const std::size_t size : std::span(file.sizes).subspan(1)) {
    sizes.push_back(static_cast<int>(size));
  }
  const bool channels_first = sizes.size() == 3 && sizes[0] <= 4 && sizes[2] > 4;
  if (channels_first) {
    std::ranges::rotate(sizes, sizes.begin() + 1);
    add_note(store.table.notes, {"Read the axes as [image, channel, height, width]."});
  }
  store.shape = shape_of(sizes, code::bad_data);

  if (is_bytes && !channels_first && !file.fortran_order) {
    store.bytes.assign(file.body.begin(), file.body.end());
    return;
  }
  if (as_bytes) {
    store.bytes.resize(file.count());
  } else {
    check_limit(4.0 * static_cast<double>(file.count()), limits::working_bytes, "bytes of inputs");
    store.values.resize(file.count());
  }
  const auto size = static_cast<std::size_t>(store.shape.size());
  const auto channels = static_cast<std::size_t>(store.shape.channels);
  for (std::size_t index = 0; index < file.count(); ++index) {
    std::size_t from = index;
    if (channels_first) {
      const std::size_t inside = index % size;
      from = index - inside + inside % channels * (size / channels) + inside / channels;
    }
    if (as_bytes) {
      store.bytes[index] = static_cast<std::uint8_t>(file[from]);
    } else {
      store.values[index] = static_cast<float>(file[from]);
    }
  }
}

}  // namespace

Dataset read_arrays(std::string_view examples, std::string_view labels, const ArrayNames& names) {
  const ArrayFile file = open_array_file(examples, "The file of examples");
  if (file.element == ArrayFile::Element::text) {
    refuse(code::bad_data, {"The file of examples holds text, not numbers."},
           {"Save a table as CSV."});
  }
  const auto store = std::make_shared<Dataset::Store>();
  store->table.rows = file.sizes[0];
  const std::size_t width = file.count() / file.sizes[0];
  if (file.sizes.size() <= 2 && width <= widest_array_table) {
    read_measurements(store->table, file, width);
  } else {
    read_pixels(*store, file);
    find_square(store);
    if (file.sizes.size() == 3 && !store->values.empty()) {
      const Shape steps = Shape::sequence(store->shape.height, store->shape.width);
      store->lengths = take_padding(store->values, steps);
    }
    store->kind = store->shape.is_image && store->lengths.empty() ? Dataset::Kind::images
                                                                  : Dataset::Kind::encoded;
  }
  if (!labels.empty()) read_labels(store->table, labels);
  apply_names(store->table, names);
  store->is_array = true;
  return Dataset(store);
}

}  // namespace netling
