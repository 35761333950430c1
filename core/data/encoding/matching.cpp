#include "data/encoding/matching.h"

#include <cmath>

#include "common/error.h"
#include "data/categories.h"
#include "data/reading/dates.h"
#include "data/reading/survey.h"
#include "data/reading/units.h"

namespace netling {
namespace {

/// A column that has words but not one value, where every training row had a value, is a mistake
/// that filling in would hide.
void check_readable(const Feature& feature, const Table& table, const Column& column,
                    std::span<const double> numbers) {
  if (feature.missing_share > 0) return;
  for (const double number : numbers) {
    if (!std::isnan(number)) return;
  }
  for (Row row = 0; row < table.rows; ++row) {
    if (is_placeholder(column.written(row))) continue;
    refuse(code::bad_data,
           {in_quotes(column.name), " must hold ", type_name(feature.type), "s, but ",
            table.place(row), " has ", in_quotes(column.written(row)), "."});
  }
}

std::string percent(std::size_t count, std::size_t rows) {
  return join({std::round(100.0 * static_cast<double>(count) / static_cast<double>(rows)), "%"});
}

}  // namespace

FeatureValues read_feature(const Feature& feature, const Table& table, const Column& column,
                           bool match_case, Notes& notes) {
  if (feature.type == ColumnType::category) {
    return {.codes = match_categories(column, feature.categories, match_case)};
  }
  const std::string& unit = column.convention.unit;
  if (!unit.empty() && !is_same_unit(unit, feature.convention.unit)) {
    const std::string& trained = feature.convention.unit;
    refuse(code::bad_data, {in_quotes(column.name), " has the unit ", in_quotes(unit), ", but had ",
                            trained.empty() ? "none" : in_quotes(trained),
                            " in training. Give it as it was there."});
  }
  // Row objects, which have no lines, may give a date as the days since 1970 that the signature
  // speaks of. A workbook's numbers count from another day.
  const bool as_days = feature.type == ColumnType::date && column.type == ColumnType::number &&
                       column.json_numbers && table.lines.empty();
  const bool is_settled = column.type == feature.type && column.doubt == Doubt::none;
  if (is_settled || as_days) return {.borrowed = column.numbers};

  if (column.type == feature.type) {
    const bool is_date = feature.type == ColumnType::date;
    const char* how = is_date ? order_name(feature.convention.date_order)
                      : feature.convention.decimal == ',' ? "a decimal comma"
                                                          : "a decimal point";
    add_note(notes, {in_quotes(column.cells[column.doubtful_row]), " in ", in_quotes(column.name),
                     " is ambiguous, so the column is read as in the training file: ", how,
                     ". The setting is ", is_date ? "dateOrder." : "decimal."});
  }
  Convention convention = feature.convention;
  if (column.is_numeric()) convention.unit = unit;  // plain numbers need none
  FeatureValues values{.owned = read_cells(column, feature.type, convention)};
  check_readable(feature, table, column, values.owned);
  return values;
}

std::vector<FeatureValues> read_features(std::span<const Feature> features, const Table& table,
                                         bool match_case, Notes& notes) {
  const ColumnFinder finder(table);
  // One column must not stand in for two whose names differ only in letter case.
  std::vector<int> readers(table.columns.size());
  for (const Feature& feature : features) {
    if (const int index = finder.find(feature.name); index >= 0) ++readers[index];
  }
  Mentions absent;
  for (const Feature& feature : features) {
    const int index = finder.find(feature.name);
    if (index < 0 || (readers[index] > 1 && table.columns[index].name != feature.name)) {
      absent.add({in_quotes(feature.name)});
    }
  }
  if (absent.count() > 0) {
    Mentions present;
    for (const Column& column : table.columns) present.add({in_quotes(column.name)});
    refuse(code::unknown_column,
           {"The data lacks ", counted(absent.count(), "column"),
            " that the model reads: ", absent.text(), ". It has ", present.text(), "."});
  }
  std::vector<FeatureValues> values;
  values.reserve(features.size());
  for (const Feature& feature : features) {
    const Column& column = table.columns[finder.find(feature.name)];
    values.push_back(read_feature(feature, table, column, match_case, notes));
  }
  return values;
}

void note_drift(std::span<const Feature> features, std::span<const FeatureValues> values,
                std::size_t rows, Notes& notes) {
  // A twentieth of the rows more than in training is beyond what sampling gives.
  const auto is_many = [&](std::size_t count, double usual) {
    return static_cast<double>(count) > (1.5 * usual + 0.05) * static_cast<double>(rows);
  };
  Mentions missing_in;
  Mentions unseen_in;
  Mentions outside_in;
  Mentions wild_in;
  for (std::size_t index = 0; index < features.size(); ++index) {
    const Feature& feature = features[index];
    std::size_t missing = 0;
    std::size_t unseen = 0;
    std::size_t outside = 0;
    std::size_t wild = 0;
    for (const std::int32_t code : values[index].codes) {
      if (code < 0) ++(code == Distinct::missing ? missing : unseen);
    }
    for (const double number : values[index].numbers()) {
      if (std::isnan(number)) {
        ++missing;
      } else if (number < feature.scaling.min || number > feature.scaling.max) {
        ++outside;
        if (feature.scaling.tamed(number) != number) ++wild;
      }
    }
    const auto mention = [&](Mentions& list, std::size_t count, double usual) {
      if (is_many(count, usual))
        list.add({in_quotes(feature.name), " (", percent(count, rows), ")"});
    };
    mention(missing_in, missing, feature.missing_share);
    mention(unseen_in, unseen, feature.other_share);
    mention(outside_in, outside, 0);
    if (wild > 0) wild_in.add({in_quotes(feature.name), " (", counted(wild, "row"), ")"});
  }
  missing_in.note(notes, "Many values are missing, and were filled in from the training rows, in ");
  unseen_in.note(notes, "Many values were unseen or rare in training, in ");
  outside_in.note(notes, "Many values lie outside the training range, in ");
  wild_in.note(notes, "Wild values were read as the nearest end of the training range, in ");
}

}  // namespace netling
