#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/limits.h"
#include "compute/levels.h"
#include "data/dataset.h"
#include "data/json_fields.h"
#include "data/pictures/scaling.h"
#include "data/store.h"
#include "data/table.h"

namespace netling {
namespace {

void check_rows(const Dataset& data, std::span<const Row> rows, std::size_t bytes_each) {
  check_limit(static_cast<double>(rows.size()) * static_cast<double>(bytes_each),
              limits::working_bytes, "bytes in the rows asked for");
  for (const Row row : rows) {
    if (row >= data.rows()) {
      refuse(code::bad_argument,
             {"There is no row ", row, " in ", counted(data.rows(), "row"), "."});
    }
  }
}

std::vector<std::uint8_t> scale_rows_of_pixels(const Dataset& data, std::span<const Row> rows,
                                               std::span<const std::uint8_t> pixels, Shape shape) {
  const Frame kept = data.frame();
  if (!is_picture(kept.shape) || !is_picture(shape)) {
    refuse(code::bad_argument, {"Only grey and colour pictures can be scaled."});
  }
  const auto from = static_cast<std::size_t>(kept.shape.size());
  const auto to = static_cast<std::size_t>(shape.size());
  check_rows(data, rows, to);
  std::vector<std::uint8_t> scaled(rows.size() * to);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    scale_picture(pixels.subspan(at * from, from), kept.shape,
                  std::span(scaled).subspan(at * to, to), shape, kept.fit);
  }
  return scaled;
}

}  // namespace

Json row_objects(const Dataset& data, std::span<const Row> rows) {
  const Table& table = data.table();
  constexpr std::size_t json_cell_bytes = 128;
  check_rows(data, rows, json_cell_bytes * table.columns.size());
  const bool has_labels =
      data.kind() != Dataset::Kind::table && table.answers != Table::Answers::values;
  Json objects = Json::array();
  for (const Row row : rows) {
    Json object = Json::object();
    for (const Column& column : table.columns) {
      if (column.is_numeric() ? std::isnan(column.numbers[row]) : column.values.codes[row] < 0) {
        put(object, column.name, nullptr);
      } else if (column.type == ColumnType::number && !has_labels) {
        put_number(object, column.name, column.numbers[row]);
      } else {
        const bool is_category = column.type == ColumnType::category;
        put_text(object, column.name,
                 column.spelling(is_category ? column.values.rows[column.values.codes[row]] : row));
      }
    }
    objects.push_back(std::move(object));
  }
  return objects;
}

std::vector<std::uint8_t> picture_bytes(const Dataset& data, std::span<const Row> rows,
                                        std::span<const int> sizes) {
  if (data.kind() == Dataset::Kind::table) refuse(code::bad_argument, {"A table has no pictures."});
  if (data.kind() == Dataset::Kind::text) refuse(code::bad_argument, {"A text has no pictures."});
  const Examples inputs = data.inputs();
  const auto size = static_cast<std::size_t>(inputs.shape.size());
  check_rows(data, rows, size);
  std::vector<std::uint8_t> pixels(rows.size() * size);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::span levels = std::span(pixels).subspan(at * size, size);
    if (inputs.bytes.empty()) {
      to_levels(inputs.values.subspan(rows[at] * size, size), levels);
      continue;
    }
    std::ranges::copy(inputs.bytes.subspan(rows[at] * size, size), levels.begin());
    const bool are_bits =
        data.origin() != Dataset::Origin::pictures &&
        std::ranges::all_of(levels, [](std::uint8_t level) { return level <= 1; });
    if (are_bits) std::ranges::replace(levels, 1, 255);
  }
  const Shape shape = sizes.empty() ? inputs.shape : shape_of(sizes, code::bad_argument);
  return shape == inputs.shape ? pixels : scale_rows_of_pixels(data, rows, pixels, shape);
}

}  // namespace netling
