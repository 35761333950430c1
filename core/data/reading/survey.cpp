#include "data/reading/survey.h"

#include <algorithm>
#include <cmath>

#include "data/reading/dates.h"
#include "data/reading/units.h"
#include "data/spellings.h"

namespace netling {
namespace {

void add_twofold(Survey& survey, Row row) {
  if (survey.twofold++ == 0) survey.first_twofold = row;
}

double survey_number(Survey& survey, Row row, std::string_view cell, std::string_view unit) {
  const NumberReading reading = unit.empty() ? read_number(cell) : read_measure(cell, unit);
  if (reading.is_plain_whole) return reading.with_point;
  survey.all_plain = survey.all_plain && cell.empty();
  const double number = reading.value('.');
  if (std::isnan(number)) return number;
  if (std::isnan(reading.with_point)) {
    ++survey.against[0];
  } else if (std::isnan(reading.with_comma)) {
    ++survey.against[1];
  } else if (reading.with_point != reading.with_comma) {
    add_twofold(survey, row);
  }
  const bool padded = cell.size() >= 5 && cell[0] == '0';
  if ((padded || number >= 0x1p53) && std::ranges::all_of(cell, is_digit)) ++survey.codes;
  return number;
}

double survey_date(Survey& survey, Row row, std::string_view cell) {
  const DateReading reading = read_date(cell);
  if (!reading.is_date()) return no_number;
  double days = no_number;
  bool twofold = false;
  for (std::size_t order = 0; order < 3; ++order) {
    if (std::isnan(reading.by_order[order])) {
      ++survey.against[order];
    } else if (std::isnan(days)) {
      days = reading.by_order[order];
    } else {
      twofold = twofold || days != reading.by_order[order];
    }
  }
  if (twofold) add_twofold(survey, row);
  survey.dotted = survey.dotted || reading.dotted;
  return days;
}

}  // namespace

Survey survey_column(Column& column, ColumnType type) {
  Survey survey;
  const std::size_t rows = column.cells.size();
  const std::string_view unit = column.convention.unit;
  column.numbers.resize(rows);
  // The first few different words, which need not be read again when they recur.
  std::array<std::string_view, 8> words;
  std::size_t known = 0;
  for (Row row = 0; row < rows; ++row) {
    const std::string_view cell = column.cells[row];
    const bool recurs = std::any_of(words.begin(), words.begin() + known,
                                    [&](std::string_view word) { return same_text(word, cell); });
    const double value = recurs                     ? no_number
                         : type == ColumnType::date ? survey_date(survey, row, cell)
                                                    : survey_number(survey, row, cell, unit);
    column.numbers[row] = value;
    if (!std::isnan(value)) {
      ++survey.values;
    } else if (recurs || !is_placeholder(cell)) {
      if (!recurs && known < words.size()) words[known++] = cell;
      // Many different words are strays in up to a tenth of the rows, and a few in three quarters.
      if (++survey.words > (known == words.size() ? rows / 10 + known : rows - rows / 4)) {
        return {.words = survey.words};
      }
    }
  }
  return survey;
}

std::vector<double> read_cells(const Column& column, ColumnType type,
                               const Convention& convention) {
  std::vector<double> numbers(std::max(column.cells.size(), column.numbers.size()));
  for (Row row = 0; row < numbers.size(); ++row) {
    const std::string cell = column.written(row);
    numbers[row] = type == ColumnType::date
                       ? read_date(cell).value(convention.date_order)
                       : read_measure(cell, convention.unit).value(convention.decimal);
  }
  return numbers;
}

bool is_placeholder(std::string_view cell) {
  if (is_missing(cell)) return true;
  if (cell.size() > 4 || (is_letter(cell[0]) && (cell[0] | 32) != 'n')) return false;
  return is_one_of(cell, spellings::placeholders);
}

}  // namespace netling
