#include "data/reading/cell_notes.h"

#include <algorithm>
#include <cmath>

#include "common/lean.h"
#include "data/reading/durations.h"

namespace netling {
namespace {

constexpr std::size_t rows_looked_at = 1'000;

}  // namespace

void CellNotes::add(const Column& column, const Convention& convention,
                    std::span<const double> numbers, Row qualified_row) {
  if (column.cells.size() == 0) return;
  if (std::ranges::any_of(numbers, [](double number) { return std::isnan(number); })) {
    add_strays(column, convention, numbers);
  }
  if (convention.type == ColumnType::date) {
    add_dates(column, numbers);
    return;
  }
  // A column in doubt gets a note of its own.
  if (column.doubt != Doubt::none) return;
  const auto is_plain = [&](Row row) {
    return std::isnan(numbers[row]) || numbers[row] == plain_number(column.cells[row]);
  };
  const std::size_t end = std::min(numbers.size(), rows_looked_at);
  Row first = 0;
  while (first < end && is_plain(first)) ++first;
  if (first < end) add_reading(column, convention, first, numbers[first]);
  if (qualified_row >= std::min<std::size_t>(first + 1, end) && !is_plain(qualified_row)) {
    add_reading(column, convention, qualified_row, numbers[qualified_row]);
  }
}

[[gnu::noinline]] void CellNotes::add_strays(const Column& column, const Convention& convention,
                                             std::span<const double> numbers) {
  leave_to_full_binary();
  constexpr std::size_t most_notes = 20;
  Mentions strays;
  for (Row row = 0; row < numbers.size(); ++row) {
    if (std::isnan(numbers[row]) && !is_placeholder(column.cells[row], convention.missing)) {
      strays.add({in_quotes(column.cells[row]), " (", table_->place(row), ")"});
    }
  }
  if (strays.count() > 0 && strays_.size() == most_notes) {
    more_strays_.add({in_quotes(column.name)});
  } else if (strays.count() > 0) {
    const std::string& unit = convention.unit.empty() ? convention.sign : convention.unit;
    strays.note(strays_, join({in_quotes(column.name), " holds ", type_name(convention.type), "s",
                               convention.is_mixed ? " in " + in_quotes(unit) : "",
                               ", so what is not one counts as missing: "}));
  }
}

[[gnu::noinline]] void CellNotes::add_reading(const Column& column, const Convention& convention,
                                              Row row, double number) {
  leave_to_full_binary();
  const char* unit = convention.unit == stopwatch_unit ? " seconds"
                     : convention.unit == clock_unit   ? " hours"
                                                       : "";
  readings_.add({in_quotes(column.cells[row]), " as ", number_text(number, 12), unit, " in ",
                 in_quotes(column.name)});
}

[[gnu::noinline]] void CellNotes::add_dates(const Column& column, std::span<const double> days) {
  leave_to_full_binary();
  if (!std::isnan(days[0]) && read_date(column.cells[0]).has_unknown_zone) {
    zones_.add({in_quotes(column.cells[0]), " in ", in_quotes(column.name)});
  }
  // Two digits leave little doubt from 1969 to 2029.
  constexpr double first_sure = -365;
  constexpr double end_sure = 21'915;
  for (Row row = 0, tries = 0; row < days.size() && tries < rows_looked_at; ++row) {
    const bool is_unsure = days[row] < first_sure || days[row] >= end_sure;
    if (!is_unsure) continue;
    ++tries;
    if (!read_date(column.cells[row]).has_short_year) continue;
    centuries_.add(
        {in_quotes(column.cells[row]), " as ", year_of(days[row]), " in ", in_quotes(column.name)});
    return;
  }
}

[[gnu::noinline]] void CellNotes::add_fractions(const Column& column,
                                                std::span<const double> numbers, double largest) {
  leave_to_full_binary();
  const double most = std::min(1.0, largest / 10);
  for (Row row = 0; row < numbers.size(); ++row) {
    if (numbers[row] == 0 || !(std::abs(numbers[row]) <= most)) continue;
    const std::string cell = column.written(row);
    if (!read_number(cell).sign.empty()) continue;
    fractions_.add({in_quotes(cell), " (", table_->place(row), ") as ", numbers[row], "% and not ",
                    100 * numbers[row], "% in ", in_quotes(column.name)});
    return;
  }
}

void CellNotes::write(Notes& notes) const {
  for (const std::string& note : strays_) notes.push_back(note);
  more_strays_.note(notes, "Words among numbers or dates also count as missing in ");
  readings_.note(notes, "Read ");
  fractions_.note(notes, "Among percentages, a number without the sign is one too: read ");
  centuries_.note(notes, "Two digits do not give a year's century. Read ",
                  ". If that is wrong, write the years in full.");
  zones_.note(notes, "Times in a zone that is not known are taken as UTC: ");
}

}  // namespace netling
