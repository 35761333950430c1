#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/dataset.h"
#include "data/table.h"

namespace netling {

struct Dataset::Store {
  Kind kind = Kind::table;
  Origin origin = Origin::file;
  Table table;  ///< Its `rows` counts the rows of every kind.
  // The inputs of images and encoded rows, [row][shape.size()], are in one of the two lists.
  Shape shape;
  std::vector<std::uint8_t> bytes;
  std::vector<float> values;
  std::vector<std::int32_t> lengths;  ///< Of [steps, features] rows, if some end early.
  std::vector<std::string> files;
  Fit fit = Fit::crop;
  std::shared_ptr<DerivedPictures> derived_pictures;
  std::shared_ptr<const Corpus> corpus;
  bool is_array = false;
  mutable std::shared_ptr<KeptFeatures> features;
};

/// A shape from its sizes: {784}, {28, 28} or {28, 28, 1}. Refuses any other with `code`.
Shape shape_of(std::span<const int> sizes, const char* code);

/// `[784]` or `[28, 28, 1]`.
Json shape_json(Shape shape);

/// The rows of an array as a table of `column1`, `column2`, ….
Table array_as_table(const Examples& inputs);

/// The rows of a table as an array of `shape`. Refuses any but that many columns of numbers.
Dataset table_as_array(const Table& table, Shape shape);

/// A column of classes. They are names, even when they look like numbers or dates.
Column class_column(std::span<const std::string> labels);

/// Adds a column of labels to the rows of `table`.
void add_labels(Table& table, Column labels);

/// Adds [row][target] values to the rows of `table`.
void add_values(Table& table, std::span<const double> values);

}  // namespace netling
