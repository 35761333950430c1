#include "data/summaries.h"

#include <algorithm>
#include <cmath>

#include "common/limits.h"
#include "data/categories.h"
#include "data/json_fields.h"
#include "data/language/corpus.h"
#include "data/problem/column_plan.h"
#include "data/store.h"

namespace netling {
namespace {

void put_distribution(Json& summary, std::vector<double> numbers, std::size_t distinct) {
  if (numbers.empty()) return;
  const auto [least, most] = std::ranges::minmax(numbers);
  // A few whole numbers get a bin each, or some bins would be empty by design.
  const bool is_count = most - least < 20 && most - least + 1 >= static_cast<double>(distinct) &&
                        most - least == std::trunc(most - least);
  std::vector<double> bins(is_count ? static_cast<std::size_t>(most - least) + 1 : 20);
  for (const double number : numbers) {
    const double place = most > least ? (number - least) / (most - least) : 0;
    ++bins[std::min(static_cast<std::size_t>(place * static_cast<double>(bins.size())),
                    bins.size() - 1)];
  }
  put_number(summary, "min", least);
  put_number(summary, "max", most);
  put_number(summary, "median", median_of(numbers));
  put_numbers(summary, "histogram", bins);
}

void put_commonest(Json& summary, const Column& column, const Distinct& values) {
  constexpr std::size_t most_listed = 12;
  std::vector<std::size_t> codes;  // commonest first, by one pass over what may be millions
  for (std::size_t code = 0; code < values.size(); ++code) {
    std::size_t place = codes.size();
    while (place > 0 && values.counts[codes[place - 1]] < values.counts[code]) --place;
    if (place == most_listed) continue;
    codes.insert(codes.begin() + static_cast<std::ptrdiff_t>(place), code);
    if (codes.size() > most_listed) codes.pop_back();
  }
  Json top = Json::array();
  for (const std::size_t code : codes) {
    Json entry;
    put_text(entry, "value", column.spelling(values.rows[code]));
    put_number(entry, "count", values.counts[code]);
    top.push_back(std::move(entry));
  }
  put(summary, "top", std::move(top));
}

Json summarize_classes(const Column& column) {
  constexpr std::size_t rows_listed = 24;
  const Distinct values = categories_of(column, false);
  std::vector<std::string> labels;
  labels.reserve(values.size());
  for (const Row row : values.rows) labels.push_back(column.spelling(row));
  sort_spellings(labels);
  std::vector<std::size_t> counts(labels.size());
  std::vector<std::vector<double>> rows(labels.size());
  double row = 0;
  for (const std::int32_t label : match_categories(column, labels, false)) {
    if (label >= 0 && counts[label]++ < rows_listed) rows[label].push_back(row);
    ++row;
  }
  Json classes = Json::array();
  for (std::size_t label = 0; label < labels.size(); ++label) {
    classes.push_back(summarize_class(labels[label], counts[label]));
    put_numbers(classes.back(), "rows", rows[label]);
  }
  return classes;
}

}  // namespace

Json summarize_column(const Column& column, ColumnType type, const char* reason) {
  Json summary;
  const auto put_counts = [&](std::size_t missing, std::size_t distinct) {
    put_text(summary, "name", column.name);
    put_text(summary, "type", type_name(type));
    put_number(summary, "missing", static_cast<double>(missing));
    put_flag(summary, "used", reason == nullptr);
    if (reason != nullptr) put_text(summary, "reason", reason);
    put_number(summary, "distinct", static_cast<double>(distinct));
  };
  if (type == ColumnType::number || type == ColumnType::date) {
    const FeatureValues values = planned_numbers(column, type);
    std::vector<double> present = present_numbers(values.numbers());
    const std::size_t distinct = type == column.type ? column.distinct : count_distinct(present);
    put_counts(values.numbers().size() - present.size(), distinct);
    put_distribution(summary, std::move(present), distinct);
  } else {
    const Distinct of_numbers = column.is_numeric() ? categories_of(column, false) : Distinct();
    const Distinct& values = column.is_numeric() ? of_numbers : column.values;
    put_counts(std::ranges::count(values.codes, Distinct::missing), values.size());
    put_commonest(summary, column, values);
  }
  return summary;
}

Json summarize_class(std::string_view label, std::size_t count) {
  Json summary;
  put_text(summary, "label", label);
  put_number(summary, "count", static_cast<double>(count));
  return summary;
}

Json describe(const Dataset& data) {
  if (data.kind() == Dataset::Kind::text) return describe_text(data);
  const Table& table = data.table();
  const bool is_table = data.kind() == Dataset::Kind::table;
  Notes notes = data.notes();
  Json columns = Json::array();
  std::size_t doubts = 0;
  for (std::size_t index = 0; is_table && index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    const Usage usage = judge_usage(table, index);
    columns.push_back(
        summarize_column(column, column.type, usage.is_used() ? nullptr : usage.reason()));
    if (column.doubt != Doubt::none && ++doubts <= 8) notes.push_back(doubt_message(table, column));
  }
  Json summary;
  put_text(summary, "kind",
           is_table                               ? "table"
           : data.kind() == Dataset::Kind::images ? "images"
                                                  : "encoded");
  put_number(summary, "rows", static_cast<double>(data.rows()));
  put(summary, "columns", std::move(columns));
  if (!is_table) put(summary, "shape", shape_json(data.inputs().shape));
  if (!is_table && table.answer_columns == 1 && table.answers != Table::Answers::values &&
      table.columns[0].distinct <= limits::categories && is_whole(table.columns[0])) {
    put(summary, "classes", summarize_classes(table.columns[0]));
  }
  put_texts(summary, "notes", notes);
  return summary;
}

}  // namespace netling
