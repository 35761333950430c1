#include "data/reading/survey.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/lean.h"
#include "data/reading/dates.h"
#include "data/reading/units.h"

namespace netling {
namespace {

void add_twofold(Survey& survey, Row row) {
  if (survey.twofold++ == 0) survey.first_twofold = row;
}

/// Counts what is around a number. False when the convention has no place for it.
[[gnu::noinline]] bool survey_adornments(Survey& survey, Row row, const NumberReading& reading,
                                         const Convention& convention) {
  if (convention.is_version_1 && reading.qualifier != Qualifier::none) return false;
  if (!reading.sign.empty()) {
    if (!convention.sign.empty() && reading.sign != convention.sign) return false;
    const bool is_same = reading.sign == survey.sign;
    survey.mixes_signs = survey.mixes_signs || (!is_same && !survey.sign.empty());
    if (is_same || survey.sign_lead == 0) {
      survey.sign = reading.sign;
      ++survey.sign_lead;
    } else {
      --survey.sign_lead;
    }
  }
  if (reading.qualifier != Qualifier::none) {
    const bool had_none = survey.annotated() == 0;
    ++survey.qualified[static_cast<std::size_t>(reading.qualifier)];
    if (had_none && survey.annotated() > 0) survey.first_qualified = row;
  }
  return true;
}

double survey_number(Survey& survey, Row row, std::string_view cell, const Convention& convention) {
  const NumberReading reading =
      convention.unit.empty() ? read_number(cell) : read_measure(cell, convention.unit);
  if (reading.is_plain_whole) return reading.with_point;
  survey.all_plain = survey.all_plain && cell.empty();
  const double number = reading.value(convention.decimal);
  if (std::isnan(number)) return number;
  if ((reading.qualifier != Qualifier::none || !reading.sign.empty()) &&
      !survey_adornments(survey, row, reading, convention)) {
    return no_number;
  }
  if (std::isnan(reading.with_point)) {
    ++survey.against[0];
  } else if (std::isnan(reading.with_comma)) {
    ++survey.against[1];
  } else if (reading.with_point != reading.with_comma) {
    add_twofold(survey, row);
  } else if (cell.size() > 1 && std::ranges::all_of(cell, is_digit)) {
    if (cell[0] == '0') ++survey.padded;
    if (number >= 0x1p53) ++survey.too_long;
  }
  if (reading.is_bare) ++survey.bare;
  return reading.qualifier == Qualifier::credit && convention.credit < 0 ? -number : number;
}

[[gnu::noinline]] double survey_date(Survey& survey, Row row, std::string_view cell,
                                     const Convention& convention) {
  const DateReading reading = read_date(cell, convention.first_year);
  if (!reading.is_date()) return no_number;
  const double first = reading.value(DateOrder::unknown);
  bool twofold = false;
  for (std::size_t order = 0; order < 3; ++order) {
    if (std::isnan(reading.by_order[order])) {
      ++survey.against[order];
    } else {
      twofold = twofold || first != reading.by_order[order];
    }
  }
  if (twofold) add_twofold(survey, row);
  survey.dotted = survey.dotted || reading.dotted;
  survey.short_years = survey.short_years || reading.has_short_year;
  return reading.value(convention.date_order);
}

Survey survey_cells(const Cells& cells, const Convention& convention, std::vector<double>& numbers,
                    bool may_give_up) {
  leave_to_full_binary();
  Survey survey;
  const std::size_t rows = cells.size();
  const bool as_dates = convention.type == ColumnType::date;
  const MissingMarks& marks = convention.missing;
  numbers.resize(rows);
  // The first few different words, which need not be read again when they recur.
  std::array<std::string_view, 8> words;
  std::size_t known = 0;
  for (Row row = 0; row < rows; ++row) {
    const std::string_view cell = cells[row];
    const bool recurs = std::any_of(words.begin(), words.begin() + known,
                                    [&](std::string_view word) { return same_text(word, cell); });
    // None of the usual marks could pass for a value, but -999 would.
    const bool is_marked = marks && !cell.empty() && is_missing(cell, marks);
    if (is_marked) survey.all_plain = false;
    const double value = recurs || is_marked ? no_number
                         : as_dates          ? survey_date(survey, row, cell, convention)
                                             : survey_number(survey, row, cell, convention);
    numbers[row] = value;
    if (!std::isnan(value)) {
      ++survey.values;
    } else if (recurs || !is_placeholder(cell, marks)) {
      if (!recurs && known < words.size() && may_give_up) words[known++] = cell;
      // Many different words are strays in up to a tenth of the rows, and a few in three quarters.
      if (++survey.words > (known == words.size() ? rows / 10 + known : rows - rows / 4) &&
          may_give_up) {
        return {.words = survey.words};
      }
    }
  }
  return survey;
}

[[gnu::noinline]] bool follow_date_proof(DateOrder& order, const Survey& survey) {
  const auto [dmy, mdy, ymd] = survey.against;
  // A slip such as 31/02/22 is a date with its year first, so that order takes more to prove.
  const bool year_first = ymd + survey.values / 10 < std::min(dmy, mdy);
  if (year_first || (order == DateOrder::ymd && ymd <= std::min(dmy, mdy))) {
    order = DateOrder::ymd;
    return ymd < std::min(dmy, mdy);
  }
  if (dmy != mdy) {
    order = dmy < mdy ? DateOrder::dmy : DateOrder::mdy;
  } else if (order == DateOrder::ymd) {
    order = DateOrder::unknown;
  }
  if (order == DateOrder::unknown && survey.dotted) order = DateOrder::dmy;
  return dmy != mdy || (survey.dotted && order == DateOrder::dmy);
}

}  // namespace

Survey survey_column(Column& column, ColumnType type) {
  column.convention.type = type;
  return survey_cells(column.cells, column.convention, column.numbers, true);
}

bool follow_proof(Convention& convention, const Column& column, const Survey& survey) {
  if (convention.type == ColumnType::date) {
    return column.stated.date_order || follow_date_proof(convention.date_order, survey);
  }
  // A statement that has both counts debits down. Where only credits are marked, they are the odd
  // ones out.
  if (convention.credit == 0 && survey.count(Qualifier::debit) > 0) convention.credit = 1;
  if (convention.credit == 0 && survey.count(Qualifier::credit) > 0) convention.credit = -1;
  if (column.stated.decimal) return true;
  if (survey.against[0] == survey.against[1]) return false;
  convention.decimal = survey.against[0] > survey.against[1] ? ',' : '.';
  return true;
}

[[gnu::noinline]] ColumnValues read_values(const Column& column, const Convention& usual) {
  ColumnValues values{.numbers = {}, .convention = usual, .survey = {}};
  Convention& convention = values.convention;
  if (column.stated.decimal) convention.decimal = column.convention.decimal;
  if (column.stated.date_order) convention.date_order = column.convention.date_order;
  if (column.stated.missing) convention.missing = column.convention.missing;

  Cells written;
  for (Row row = 0; column.cells.size() == 0 && row < column.numbers.size(); ++row) {
    written.add(column.written(row));
  }
  const Cells& cells = written.size() > 0 ? written : column.cells;
  values.survey = survey_cells(cells, convention, values.numbers, false);
  const Convention surveyed = convention;
  values.is_open = !follow_proof(convention, column, values.survey) && values.survey.twofold > 0;
  if (convention != surveyed) survey_cells(cells, convention, values.numbers, false);
  return values;
}

std::vector<double> read_cells(const Column& column, ColumnType type,
                               const Convention& convention) {
  Convention typed = convention;
  typed.type = type;
  return read_values(column, typed).numbers;
}

Convention convention_as(const Column& column, ColumnType type) {
  Convention convention = column.convention;
  if (type == column.type || type == ColumnType::category) return convention;
  convention.type = type;
  const ColumnValues read = read_values(column, convention);
  for (Row row = 0; !read.survey.sign.empty() && row < column.cells.size(); ++row) {
    const std::string_view sign = read_measure(column.cells[row], convention.unit).sign;
    if (sign.empty() || sign == read.survey.sign) continue;
    refuse(code::bad_data,
           {in_quotes(column.name), " cannot be read as numbers, since it mixes ",
            in_quotes(read.survey.sign), " and ", in_quotes(sign), "."},
           {"Convert it to one."}, {"columns.", column.name});
  }
  return read.convention;
}

}  // namespace netling
