#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "data/encoder.h"
#include "data/encoding/bag_features.h"
#include "data/encoding/features.h"

namespace netling {

/// One feature's value in some rows.
struct FeatureColumn {
  /// A number, a category's code as match_categories() gives it, or a text's length input. NaN is
  /// missing.
  std::vector<double> values;
  /// Of a text: one bag for each row. Where it is a sequence, that has its characters in order.
  BagList terms{};

  /// Adds one row of another column of the same feature.
  void append(const FeatureColumn& from, Row row);
  /// Adds a text that is not missing.
  void append_text(Nonzeros::List bag);
  /// Whether two rows give a network the same inputs.
  [[nodiscard]] bool is_same(Row row, Row other) const;
};

/// Rows between reading and encoding, where one row's cell can still take the place of another's.
/// It has one column for each of an encoder's features.
struct FeatureRows {
  std::size_t rows = 0;
  std::vector<FeatureColumn> columns;

  void append(const FeatureRows& from, Row row);
  /// As encode_features() takes them. They last as long as this table stays as it is.
  [[nodiscard]] std::vector<FeatureValues> views(const Encoder& encoder) const;
  [[nodiscard]] Encoded encode(const Encoder& encoder) const;
};

/// The `count` examples that `values` pick.
Encoded encode_picks(const Encoder& encoder, std::span<const FeatureValues> values,
                     std::size_t count);

/// Reads a data set that an encoder accepts, each column when it is first needed.
class FeatureSource {
 public:
  FeatureSource(Encoder encoder, const Dataset& data);

  [[nodiscard]] FeatureColumn column(std::size_t index, std::span<const Row> rows);
  [[nodiscard]] FeatureRows table(std::span<const Row> rows);
  /// A cell of a text feature. It is empty if missing.
  [[nodiscard]] std::string_view text(std::size_t feature, Row row);

 private:
  [[nodiscard]] const Column& cells_of(std::size_t feature) const;
  const ColumnTexts& texts_of(std::size_t feature);

  Encoder encoder_;
  Dataset data_;
  ColumnFinder finder_;
  std::vector<std::optional<FeatureValues>> values_;
  std::vector<std::optional<ColumnTexts>> texts_;
};

}  // namespace netling
