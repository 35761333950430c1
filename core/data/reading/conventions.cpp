#include "data/reading/conventions.h"

#include <algorithm>
#include <cmath>

namespace netling {
namespace {

using Objections = std::array<std::size_t, 3>;

/// 0 or 1 when the file's cells all but agree on that convention, and otherwise -1.
int agreed(const Objections& against) {
  if (against[1] > 10 * against[0]) return 0;
  return against[0] > 10 * against[1] ? 1 : -1;
}

/// For a column whose only marks are like that of `1,234` or `1.234`, in a file that has no other.
[[gnu::noinline]] void guess_decimal(Column& column, const Survey& survey, char separator) {
  const std::string_view cell = column.cells[survey.first_twofold];
  const bool has_comma = cell.find(',') != std::string_view::npos;
  // Three decimals in every row are usual; three in some rows and none in the rest are not.
  const bool all_alike = survey.twofold == survey.values;
  if (separator == ',' && !has_comma) return;
  column.doubt = Doubt::assumed;
  if (separator == ';') {
    column.convention.decimal = has_comma ? ',' : '.';
    if (!all_alike) column.doubt = Doubt::open;
  } else if (has_comma && separator != ',' && separator != 0 && !cell.starts_with('$')) {
    column.doubt = Doubt::open;
  }
}

void settle_decimal(Column& column, const Survey& survey, const Objections& file, char separator) {
  Convention& convention = column.convention;
  const char surveyed = convention.decimal;
  if (!follow_proof(convention, column, survey)) {
    if (agreed(file) >= 0) {
      convention.decimal = agreed(file) == 1 ? ',' : '.';
    } else if (survey.twofold > 0) {
      guess_decimal(column, survey, separator);
    }
  }
  if ((survey.twofold > 0 && convention.decimal != surveyed) || convention.credit < 0) {
    survey_column(column, ColumnType::number);
  }
}

[[gnu::noinline]] void settle_date_order(Column& column, const Survey& survey,
                                         const Objections& file) {
  if (column.stated.date_order) return;
  const auto [dmy, mdy, ymd] = survey.against;
  DateOrder& order = column.convention.date_order;
  if (!follow_proof(column.convention, column, survey)) {
    if (agreed(file) >= 0) {
      order = agreed(file) == 0 ? DateOrder::dmy : DateOrder::mdy;
    } else if (survey.twofold > 0) {
      column.doubt = Doubt::open;
      return;
    }
  }
  // 20-01-31 may have its year first, though few write it so.
  if (survey.twofold > 0 && order != DateOrder::ymd && ymd <= std::min(dmy, mdy)) {
    column.doubt = Doubt::assumed;
  }
  if (survey.twofold > 0 || survey.against != Objections{}) survey_column(column, ColumnType::date);
}

struct YearSpan {
  int first;
  int last;
};

/// Years of two digits lie on a circle, which is cut where they leave the widest gap. Few dates
/// are far in the future, so a gap in the late 2020s counts threefold, and years that would lie
/// around 2041 or later are the last century's. No clock has a say, or a file would change.
YearSpan span_of_short_years(std::span<const double> days) {
  std::array<bool, 100> seen{};
  for (const double day : days) {
    if (!std::isnan(day)) seen[year_of(day) % 100] = true;
  }
  YearSpan span{};
  int widest = 0;
  for (int year = 0; year < 100; ++year) {
    if (!seen[year]) continue;
    int gap = 1;
    while (!seen[(year + 100 - gap) % 100]) ++gap;
    const int width = (year + 75) % 100 < gap + 5 ? 3 * gap : gap;
    if (width <= widest) continue;
    widest = width;
    span = {2000 + year, 2100 + year - gap};
  }
  return span.first + span.last > 2 * 2040 ? YearSpan{span.first - 100, span.last - 100} : span;
}

/// The hundred years around a column's own, and the usual ones where those are as good.
[[gnu::noinline]] void settle_century(Column& column, const Survey& survey) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (const double day : column.numbers) {
    if (day < least) least = day;
    if (day > most) most = day;
  }
  if (least > most) return;
  const YearSpan span = survey.short_years ? span_of_short_years(column.numbers)
                                           : YearSpan{year_of(least), year_of(most)};
  const int first = std::max(span.last - 99, (span.first + span.last) / 2 - 49);
  column.convention.first_year = std::clamp(first, 1900, usual_first_year);
  if (survey.short_years && first < usual_first_year) survey_column(column, ColumnType::date);
}

}  // namespace

void settle_conventions(Table& table, std::span<const Survey> surveys, char separator) {
  Objections of_numbers{};
  Objections of_dates{};
  for (std::size_t index = 0; index < surveys.size(); ++index) {
    const Column& column = table.columns[index];
    if (!column.is_numeric() || column.json_numbers) continue;
    Objections& file = column.type == ColumnType::date ? of_dates : of_numbers;
    for (std::size_t at = 0; at < file.size(); ++at) file[at] += surveys[index].against[at];
  }

  for (std::size_t index = 0; index < surveys.size(); ++index) {
    Column& column = table.columns[index];
    const Survey& survey = surveys[index];
    column.doubtful_row = survey.first_twofold;
    column.qualified_row = survey.first_qualified;
    if (column.type == ColumnType::number) {
      settle_decimal(column, survey, of_numbers, separator);
    } else if (column.type == ColumnType::date) {
      settle_date_order(column, survey, of_dates);
      settle_century(column, survey);
    }
  }
}

}  // namespace netling
