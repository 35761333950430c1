#include "data/encoding/matching.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/lean.h"
#include "data/categories.h"
#include "data/encoding/bag_features.h"
#include "data/reading/cell_notes.h"
#include "data/reading/durations.h"
#include "data/reading/survey.h"
#include "data/reading/units.h"
#include "data/sequences/characters.h"

namespace netling {
namespace {

/// Reads a number or date column as a feature's own was read in training.
class FeatureReader {
 public:
  FeatureReader(const Feature& feature, const Table& table, const Column& column)
      : feature_(&feature), trained_(&feature.convention), table_(&table), column_(&column) {}

  FeatureValues read(CellNotes& cell_notes, Notes& notes) const {
    const Column& column = *column_;
    const bool is_plain =
        feature_->type == ColumnType::number && column.cells.size() == 0 && !trained_->missing;
    FeatureValues values;
    if (is_plain || (column.convention == *trained_ && !gives_days())) {
      values.borrowed = column.numbers;
      cell_notes.add(column, *trained_, column.numbers, column.qualified_row);
      if (column.doubt != Doubt::none) note_doubt(*trained_, column.doubtful_row, notes);
    } else {
      values.owned = read_again(cell_notes, notes);
    }
    if (trained_->sign == "%") cell_notes.add_fractions(column, values.numbers(), largest());
    return values;
  }

 private:
  /// For a column that its own file read in another way.
  [[gnu::noinline]] std::vector<double> read_again(CellNotes& cell_notes, Notes& notes) const {
    leave_to_full_binary();
    const Column& column = *column_;
    ColumnValues read = read_values(column, usual());
    if (gives_days()) read_days(read.numbers);
    check_units(read);
    check_sign(read, notes);
    check_readable(read);
    // Three decimals are no cause for a note where the file agrees that they are decimals.
    if (read.is_open && (feature_->type == ColumnType::date || column.doubt != Doubt::none ||
                         read.convention.decimal != column.convention.decimal)) {
      note_doubt(read.convention, read.survey.first_twofold, notes);
    }
    cell_notes.add(column, read.convention, read.numbers, read.survey.first_qualified);
    return std::move(read.numbers);
  }

  /// Version 1 took a workbook's durations for plain hours, and so stored no unit for them.
  [[nodiscard]] Convention usual() const {
    Convention convention = *trained_;
    if (convention.is_version_1 && convention.unit.empty() && !column_->json_numbers &&
        (column_->type != ColumnType::number || column_->convention.unit == clock_unit) &&
        convention.type == ColumnType::number && time_unit_of(*column_) == clock_unit) {
      convention.unit = clock_unit;
    }
    return convention;
  }

  [[nodiscard]] double largest() const {
    return std::max(-feature_->scaling.min, feature_->scaling.max);
  }

  [[nodiscard]] std::string cell_at(Row row) const {
    return join({in_quotes(column_->written(row)), " (", table_->place(row), ")"});
  }

  /// Row objects, which have no lines, may give a date as the days since 1970 that the signature
  /// speaks of. A workbook's numbers count from another day, and the strays of a column like the
  /// training file's stay strays.
  [[nodiscard]] bool gives_days() const {
    return feature_->type == ColumnType::date && column_->json_numbers && table_->lines.empty() &&
           (feature_->missing_share == 0 || column_->convention != *trained_);
  }

  void read_days(std::vector<double>& days) const {
    for (Row row = 0; row < days.size(); ++row) {
      const std::string cell = column_->written(row);
      if (std::isnan(days[row]) && !is_missing(cell, trained_->missing)) {
        days[row] = plain_number(cell);
      }
    }
  }

  [[gnu::noinline]] void note_doubt(const Convention& convention, Row row, Notes& notes) const {
    const bool is_date = feature_->type == ColumnType::date;
    if (is_date && convention.date_order == DateOrder::unknown) {
      refuse(code::ambiguous_data,
             {"In ", in_quotes(column_->name), ", ", cell_at(row),
              " is ambiguous, and the training file had no date like it."},
             {R"(Set the date order (dateOrder) to "dmy", "mdy" or "ymd".)"},
             {"options.dateOrder"});
    }
    const char* how = is_date                     ? order_name(convention.date_order)
                      : convention.decimal == ',' ? "a decimal comma"
                                                  : "a decimal point";
    add_note(notes, {in_quotes(column_->cells[row]), " in ", in_quotes(column_->name),
                     " is ambiguous, so the column is read as in the training file: ", how,
                     ". The setting is ", is_date ? "dateOrder." : "decimal."});
  }

  [[noreturn]] void refuse_unit(Row row, std::string_view unit) const {
    const std::string& trained = trained_->unit.empty() ? trained_->sign : trained_->unit;
    refuse(code::bad_data,
           {in_quotes(column_->name), " has ", cell_at(row), " with the unit ", in_quotes(unit),
            ", but had ", trained.empty() ? "none" : in_quotes(trained), " in training."},
           {"Give it as it was there."});
  }

  /// Refuses another unit or sign that runs through the column, and a single one unless training
  /// had such strays as well.
  void check_units(const ColumnValues& read) const {
    const Convention& own = column_->convention;
    if (!own.unit.empty() && read.convention.unit.empty()) {
      const auto has_value = [](double number) { return !std::isnan(number); };
      refuse_unit(std::ranges::find_if(column_->numbers, has_value) - column_->numbers.begin(),
                  own.unit);
    }
    if (trained_->unit.empty() && trained_->sign.empty()) return;
    const bool allows_strays = trained_->is_mixed || trained_->is_version_1;
    for (Row row = 0; row < column_->cells.size(); ++row) {
      if (!std::isnan(read.numbers[row])) continue;
      const std::string_view unit = unit_or_sign_of(column_->cells[row]);
      if (unit.empty() || is_same_unit(unit, trained_->unit)) continue;
      if (!allows_strays || read.survey.words > read.survey.values) refuse_unit(row, unit);
    }
  }

  /// Where training had no sign, one may be the truth about its numbers, but two cannot. Nor can
  /// `20%` where they were fractions.
  void check_sign(const ColumnValues& read, Notes& notes) const {
    const Survey& survey = read.survey;
    if (survey.sign.empty() || !trained_->sign.empty() || trained_->is_version_1) return;
    for (Row row = 0; row < read.numbers.size(); ++row) {
      const std::string_view sign = read_measure(column_->cells[row], trained_->unit).sign;
      const bool was_fraction = sign == "%" && largest() <= 1 && std::abs(read.numbers[row]) > 1;
      if (was_fraction || (!sign.empty() && sign != survey.sign)) refuse_unit(row, sign);
    }
    add_note(notes, {in_quotes(column_->name), " has the sign ", in_quotes(survey.sign),
                     ", but had none in training. Its numbers are taken as they stand."});
  }

  /// A column that has words but not one value, where every training row had a value, is a mistake
  /// that filling in would hide. So are dates that a spreadsheet has turned into its day numbers.
  void check_readable(const ColumnValues& read) const {
    const auto is_nan = [](double number) { return std::isnan(number); };
    const bool has_day_numbers =
        feature_->type == ColumnType::date && column_->type == ColumnType::number;
    if ((feature_->missing_share > 0 && !has_day_numbers) ||
        !std::ranges::all_of(read.numbers, is_nan))
      return;
    for (Row row = 0; row < table_->rows; ++row) {
      if (is_placeholder(column_->written(row), read.convention.missing)) continue;
      refuse(code::bad_data,
             {in_quotes(column_->name), " must hold ", type_name(feature_->type), "s, but ",
              table_->place(row), " has ", in_quotes(column_->written(row)), "."});
    }
  }

  const Feature* feature_;
  const Convention* trained_;
  const Table* table_;
  const Column* column_;
};

FeatureValues read_one(const Feature& feature, const Table& table, const Column& column,
                       bool match_case, CellNotes& cell_notes, Notes& notes) {
  if (feature.characters) return read_characters(feature, column, notes);
  if (feature.has_bags()) return read_bags(feature, column);
  if (feature.type == ColumnType::category) {
    return {.codes = match_categories(column, feature.categories, match_case, feature.convention)};
  }
  return FeatureReader(feature, table, column).read(cell_notes, notes);
}

std::string percent(std::size_t count, std::size_t rows) {
  return join({std::round(100.0 * static_cast<double>(count) / static_cast<double>(rows)), "%"});
}

}  // namespace

FeatureValues read_feature(const Feature& feature, const Table& table, const Column& column,
                           bool match_case, Notes& notes) {
  CellNotes cell_notes(table);
  FeatureValues values = read_one(feature, table, column, match_case, cell_notes, notes);
  cell_notes.write(notes);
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
  std::erase_if(notes, [&](const std::string& note) {
    return std::ranges::count(table.cell_notes, note) > 0;
  });
  CellNotes cell_notes(table);
  std::vector<FeatureValues> values;
  values.reserve(features.size());
  for (const Feature& feature : features) {
    const Column& column = table.columns[finder.find(feature.name)];
    values.push_back(read_one(feature, table, column, match_case, cell_notes, notes));
  }
  cell_notes.write(notes);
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
      if (feature.type == ColumnType::text) {
        if (number == 0) ++unseen;  // it has none of the terms
      } else if (std::isnan(number)) {
        ++missing;
      } else if (number < feature.scaling.min || number > feature.scaling.max) {
        ++outside;
        if (feature.scaling.clipped(number) != number) ++wild;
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
