#include "data/reading/durations.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/reading/dates.h"

namespace netling {
namespace {

constexpr double hour_seconds = 3'600;
/// A stopwatch adds a third field for its first few hours, where a clock or a time sheet has it
/// throughout.
constexpr double stopwatch_seconds = 6 * hour_seconds;

struct Duration {
  double seconds = no_number;  ///< With two fields taken as minutes and seconds.
  int fields = 0;              ///< Between colons, when the cell has nothing else.
  bool has_fraction = false;
};

/// Takes digits, with perhaps a fraction.
double take_amount(std::string_view& text, Duration& duration) {
  std::string digits;
  const auto at_digit = [&](std::size_t at) { return at < text.size() && is_digit(text[at]); };
  while (at_digit(0) || (!digits.empty() && at_digit(1) && (text[0] == '.' || text[0] == ','))) {
    duration.has_fraction = !is_digit(text[0]) || duration.has_fraction;
    digits += is_digit(text[0]) ? text[0] : '.';
    text.remove_prefix(1);
  }
  return digits.empty() ? no_number : plain_number(digits);
}

/// The seconds of all of `text`, which follows a first field that was worth `seconds`.
double read_fields(std::string_view text, double seconds, Duration& duration) {
  for (duration.fields = 1; !duration.has_fraction && take_prefix(text, {":"}); ++duration.fields) {
    if (text.size() < 2 || text[0] > '5' || !is_digit(text[1])) return no_number;
    const double field = take_amount(text, duration);
    seconds = field < 60 ? 60 * seconds + field : no_number;
  }
  return text.empty() && duration.fields <= 3 ? seconds : no_number;
}

/// Takes a word for a length of time, and gives its seconds or 0.
double take_time_word(std::string_view& text, bool is_iso) {
  static constexpr std::array<double, 5> seconds{24 * hour_seconds, hour_seconds, 60, 1, 0.001};
  std::string word;
  for (; !text.empty() && is_letter(text[0]); text.remove_prefix(1)) word += text[0];
  // A capital on its own is something else: `5M` is five million.
  if (word.size() > 1 || is_iso) word = folded(word);
  const double* length = seconds.data();
  for (const char* words : {"d day days", "h hr hrs hour hours", "m min mins minute minutes",
                            "s sec secs second seconds", "ms"}) {
    if (is_one_of(word, words)) return *length;
    ++length;
  }
  return 0;
}

Duration parse_duration(std::string_view text) {
  const int sign = take_prefix(text, {"-", "−"}) ? -1 : 1;
  take_prefix(text, {"+"});
  const bool is_iso = take_prefix(text, {"PT"});
  Duration duration;
  double total = 0;
  double last = 0;  // the seconds of the word before
  do {
    const double amount = take_amount(text, duration);
    if (text.starts_with(':')) {
      total += read_fields(text, amount, duration);
      // Fields follow only whole days, as in `2 days 03:00:00`.
      if (last > 0 && (last <= hour_seconds || duration.fields < 3 || sign < 0)) return {};
      if (last > 0) duration.fields = 0;
      break;
    }
    text = trimmed(text);
    // `1h30` leaves out its last word.
    const double length = text.empty() && last == hour_seconds ? 60 : take_time_word(text, is_iso);
    if (std::isnan(amount) || length == 0 || (last > 0 && length >= last)) return {};
    total += amount * length;
    last = length;
    take_prefix(text, {",", "."});
    text = trimmed(text);
  } while (!text.empty());
  duration.seconds = sign * total;
  return duration;
}

/// What a column's times show about the meaning of `12:30`.
struct TimeSurvey {
  void add(const Duration& duration) {
    const double seconds = std::abs(duration.seconds);
    double& longest = longest_by_fields[duration.fields];
    longest = std::max(longest, seconds);
    has_fraction = has_fraction || (duration.fields == 2 && duration.has_fraction);
    has_zero_hours = has_zero_hours || (duration.fields == 3 && seconds < hour_seconds);
  }

  [[nodiscard]] std::string_view unit() const {
    const double of_words = longest_by_fields[0];
    const double of_two = longest_by_fields[2];
    const double of_three = longest_by_fields[3];
    if (has_fraction) return stopwatch_unit;
    if (of_two == 0) return of_three == 0 && of_words < hour_seconds ? stopwatch_unit : clock_unit;
    // No clock shows 25:00, though a count of hours may, where three fields reach as far.
    if (of_two >= 25 * 60) {
      if (of_three == 0 && of_words == 0) return two_field_unit;
      return of_three < 25 * hour_seconds ? stopwatch_unit : clock_unit;
    }
    return of_three > 0 && of_three < stopwatch_seconds && !has_zero_hours ? stopwatch_unit
                                                                           : clock_unit;
  }

  std::array<double, 4> longest_by_fields{};  ///< In seconds.
  bool has_fraction = false;
  bool has_zero_hours = false;
};

}  // namespace

double read_duration(std::string_view cell, std::string_view unit) {
  if (unit == stopwatch_unit) return parse_duration(cell).seconds;
  const double of_day = unit == clock_unit ? read_time(cell) : no_number;
  if (!std::isnan(of_day)) return of_day / hour_seconds;
  const Duration duration = parse_duration(cell);
  const bool in_minutes = unit == two_field_unit && std::abs(duration.seconds) < stopwatch_seconds;
  return duration.seconds / (duration.fields == 2 || in_minutes ? 60 : hour_seconds);
}

[[gnu::noinline]] std::string_view time_unit_of(const Column& column) {
  TimeSurvey survey;
  std::size_t times = 0;
  std::size_t words = 0;
  std::size_t of_day = 0;  // with am, pm or a zone
  for (Row row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = column.cells[row];
    if (is_placeholder(cell, column.convention.missing) || !std::isnan(plain_number(cell)))
      continue;
    if (const Duration duration = parse_duration(cell); !std::isnan(duration.seconds)) {
      survey.add(duration);
      ++times;
    } else if (!std::isnan(read_time(cell))) {
      ++of_day;
    } else if (++words > 1 + column.cells.size() / 50) {
      return {};
    }
  }
  // One cell such as `5 m` could be anything.
  if (times + of_day == 0 || (times == 1 && survey.longest_by_fields[0] > 0)) return {};
  return of_day > 0 ? clock_unit : survey.unit();
}

}  // namespace netling
