#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/json.h"
#include "data/encoding/features.h"
#include "data/problem/association.h"
#include "data/problem/usage.h"

namespace netling {

/// How one column is to be encoded: the recipe's entry for it, with its defaults.
struct ColumnPlan {
  int column = 0;
  ColumnType type = ColumnType::number;
  bool is_target = false;
  bool flags_missing = false;

  // Numbers and dates.
  bool direct = true;
  bool standardizes = true;
  bool clips = true;
  std::optional<Range> range;  ///< What it clips to. Without one, it clips only wild values.
  bool fills_with_mean = false;
  std::optional<double> fill;  ///< Without it or `fills_with_mean`, the median.
  std::vector<double> periods;

  // Categories.
  bool match_case = false;
  bool binary = false;
  std::optional<std::string> base;
  bool is_embedded = false;
  bool has_common_value = true;  ///< Whether any category is in `min_count` training rows.
  std::uint32_t min_count = 1;   ///< Also of a text's terms.
  std::uint32_t max_categories = 0;

  // Texts.
  std::uint32_t max_terms = 0;
  bool has_runs = true;
  int max_length = 0;  ///< Of one that is read by its characters.

  BagEmbedding embedding;  ///< Of a text, or of categories that are embedded.
};

/// What the defaults of every column go by.
struct PlanContext {
  const Table* table;
  std::span<const Row> train;
  const RowSample* sample;  ///< Of the training rows.
  bool is_small;            ///< The table has under `few_rows` rows.
  bool match_case;
  std::uint32_t max_categories;
  int time;  ///< The column that orders the split, or -1.
  bool has_fixed_network;
  std::size_t outputs;  ///< The number of classes, or of targets.
};

/// Reads a column's entry in the recipe, an object, and writes it to `resolved` with its defaults.
ColumnPlan plan_column(const PlanContext& context, int column, Usage usage, const Json& entry,
                       Json& resolved);

/// A model stores no category or word that fewer training rows have, as it might tell of one
/// person. That is 5, and less where five rows are a good part of the table.
std::uint32_t fewest_stored_rows(std::size_t train_rows);

/// Being missing can itself say something, once it is common enough to learn from.
bool is_often_missing(std::size_t missing, std::size_t rows);

/// Whether the target tells apart spellings that would be one category, such as `AA` and `Aa`.
bool case_matters(const Column& column, const RowSample& train);

/// The column's numbers or dates, even where its file judged it otherwise.
FeatureValues planned_numbers(const Column& column, ColumnType type);

/// How often each category occurs in `rows`.
std::vector<std::uint32_t> counts_in(const Distinct& values, std::span<const Row> rows);

}  // namespace netling
