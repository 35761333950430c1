#include "data/reading/dates.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "data/characters.h"
#include "data/spellings.h"

namespace netling {
namespace {

constexpr int day_seconds = 86'400;

/// A run of digits, or a month's name.
struct DateField {
  int value = 0;
  int digits = 0;  ///< 0 for a name.
};

/// The hours by which a zone such as `CET` is ahead of UTC, or NaN.
[[gnu::noinline]] double zone_hours(std::string_view name) {
  for (std::string_view rest = spellings::zones; !rest.empty();) {
    std::string_view zone = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(zone.size() + 1, rest.size()));
    if (take_prefix(zone, {name}) && !is_letter(zone[0])) return plain_number(zone);
  }
  return no_number;
}

/// Walks along a cell.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] char peek() const { return done() ? '\0' : rest_.front(); }

  /// Takes one character if it is among `choices`.
  bool take(std::string_view choices) {
    if (done() || choices.find(peek()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void skip(std::string_view choices) {
    while (take(choices)) {
    }
  }

  /// Takes up to nine digits.
  DateField digits() {
    DateField field;
    for (; is_digit(peek()) && field.digits < 9; ++field.digits, rest_.remove_prefix(1)) {
      field.value = 10 * field.value + (peek() - '0');
    }
    return field;
  }

  /// Takes a run of letters if, in lower case, it starts one of `words` and has at least `least`
  /// letters. Returns the word's place from 1, or 0.
  int word(std::string_view words, std::size_t least) {
    std::size_t length = 0;
    while (length < rest_.size() && is_letter(rest_[length])) ++length;
    if (length < least) return 0;
    int place = 1;
    std::size_t matched = 0;  // letters of the current word, or past `length` after a mismatch
    for (const char letter : words) {
      if (letter == ' ') {
        ++place;
        matched = 0;
      } else if (matched >= length || letter != (rest_[matched] | 32)) {
        matched = length + 1;
      } else if (++matched == length) {
        rest_.remove_prefix(length);
        return place;
      }
    }
    return 0;
  }

  /// Takes `10:30`, `10:30:15.5 pm` or `10:30 CET`. Returns seconds after midnight UTC, or NaN.
  double time() {
    const DateField hour = digits();
    if (hour.digits == 0 || hour.value > 24 || !take(":")) return no_number;
    const DateField minute = digits();
    const DateField second = take(":") ? digits() : DateField{0, 2};
    if (minute.digits != 2 || second.digits != 2 || minute.value > 59 || second.value > 60) {
      return no_number;
    }
    double seconds = 60 * minute.value + second.value;
    if (take(".,")) {
      const DateField fraction = digits();
      double scale = 1;
      for (int digit = 0; digit < fraction.digits; ++digit) scale *= 10;
      seconds += fraction.value / scale;
    }
    skip(" \u202f");
    const int half = take_prefix(rest_, {"a.m.", "a. m."})   ? 1
                     : take_prefix(rest_, {"p.m.", "p. m."}) ? 2
                                                             : word("am pm", 2);
    seconds += 3600 * (half == 0 ? hour.value : hour.value % 12 + 12 * (half - 1));
    skip(" ");
    return done() || take("Zz") ? seconds : seconds - zone();
  }

  /// True before a time of day.
  [[nodiscard]] bool at_time() const {
    return rest_.substr(0, 3).find(':') != std::string_view::npos;
  }

  bool has_unknown_zone = false;

 private:
  /// Takes `+02:00`, `GMT+1`, `EST` or `Europe/Paris`. Returns its seconds ahead of UTC, or NaN.
  [[gnu::noinline]] double zone() {
    const bool is_utc = take_prefix(rest_, {"UTC", "GMT", "utc", "gmt"});
    if (peek() != '+' && peek() != '-') return is_utc ? 0 : named_zone();
    const int sign = peek() == '-' ? -1 : 1;
    take("+-");
    const DateField hours = digits();
    if (hours.digits != 2 && hours.digits != 4 && (!is_utc || hours.digits != 1)) return no_number;
    const int minutes = hours.digits == 4 ? hours.value % 100 : take(":") ? digits().value : 0;
    // A name after the offset says the same again.
    if (rest_.ends_with(')') || rest_.ends_with(']')) rest_ = {};
    skip(" ");
    named_zone();
    has_unknown_zone = false;
    return sign * 60.0 * (60 * (hours.digits == 4 ? hours.value / 100 : hours.value) + minutes);
  }

  double named_zone() {
    const std::string_view name = rest_.substr(0, rest_.find(' '));
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const bool is_short = name.size() >= 2 && name.size() <= 5 && name.ends_with('T') &&
                          std::ranges::all_of(name, is_capital);
    const double hours = is_capital(peek()) ? zone_hours(name) : no_number;
    const bool is_place = is_capital(peek()) && name.find('/') != std::string_view::npos;
    if (std::isnan(hours) && !is_short && !is_place) return 0;
    rest_.remove_prefix(name.size());
    has_unknown_zone = std::isnan(hours);
    return has_unknown_zone ? 0 : 3600 * hours;
  }

  std::string_view rest_;
};

/// Days since 1970, or NaN when there is no such day.
double civil_days(DateField year, DateField month, DateField day, int first_year) {
  if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits == 0 ||
      day.digits > 2) {
    return no_number;
  }
  if (year.digits == 2) year.value = first_year + (year.value + 100 - first_year % 100) % 100;
  const std::chrono::year_month_day date = std::chrono::year(year.value) / month.value / day.value;
  if (!date.ok() || year.value < 1000) return no_number;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The days that one to three fields can stand for, by order.
std::array<double, 3> days_by_order(const std::array<DateField, 3>& fields, int count,
                                    int first_year) {
  const auto days_of = [&](DateField year, DateField month, DateField day) {
    return civil_days(year, month, day, first_year);
  };
  const auto [a, b, c] = fields;
  constexpr DateField first_day{1, 1};
  double days = no_number;
  if (count == 1) {
    if (a.digits == 8 && a.value >= 1900'0000 && a.value < 2100'0000) {
      days = days_of({a.value / 10000, 4}, {a.value / 100 % 100, 2}, {a.value % 100, 2});
    }
  } else if (count == 2) {
    if (a.digits == 4 && b.digits != 1) days = days_of(a, b, first_day);
    if (b.digits == 4 || (a.digits == 0 && b.digits == 2)) days = days_of(b, a, first_day);
  } else if (a.digits == 4) {
    days = days_of(a, b, c);
  } else if (a.digits == 0) {
    days = days_of(c, a, b);
  } else if (b.digits == 0) {
    days = days_of(c, b, a);
  } else {
    return {days_of(c, b, a), days_of(c, a, b), days_of(a, b, c)};
  }
  return {days, days, days};
}

}  // namespace

double DateReading::value(DateOrder order) const {
  if (order != DateOrder::unknown) return by_order[static_cast<int>(order) - 1];
  return !std::isnan(by_order[0])   ? by_order[0]
         : !std::isnan(by_order[1]) ? by_order[1]
                                    : by_order[2];
}

bool DateReading::is_date() const { return !std::isnan(value(DateOrder::unknown)); }

DateReading read_date(std::string_view cell, int first_year) {
  if (cell.size() < 6 || cell.size() > 96 || !has_digit(cell)) return {};
  DateScanner scanner(cell);
  if (scanner.word("monday tuesday wednesday thursday friday saturday sunday", 3) != 0) {
    scanner.skip(",. ");
  }

  DateReading reading;
  std::array<DateField, 3> fields{};
  int count = 0;
  bool named = false;
  bool spaced = false;
  double seconds = 0;
  while (count < 3 && !scanner.done()) {
    if (count > 0) {
      reading.dotted = scanner.peek() == '.';
      spaced = !scanner.take("-/.") || spaced;
      scanner.skip(", ");
    }
    // Unix writes the year last: `Mon Apr 06 22:19:45 PDT 2009`.
    if (count == 2 && named && fields[0].digits + fields[1].digits <= 2 && scanner.at_time()) {
      seconds = scanner.time();
      scanner.skip(" ");
    }
    DateField& field = fields[count++];
    field = scanner.digits();
    if (field.digits == 8) break;
    if (field.digits > 0) {
      scanner.word("st nd rd th", 2);
      continue;
    }
    field.value = scanner.word(
        "january february march april may june july august september october november december", 3);
    if (field.value == 0 || named) return {};
    named = true;
  }
  // Without a month's name, `1 2 2020` and `2020.05` are more likely something else.
  if (!named && (spaced || (count == 2 && reading.dotted))) return {};
  // A spreadsheet writes a month as `Dec-15`, but `Dec 15` is a day.
  const bool is_short_month = count == 2 && fields[0].digits == 0 && fields[1].digits == 2;
  if (is_short_month && (spaced || reading.dotted)) return {};

  if (!scanner.done()) {
    scanner.skip("T,: ");
    if (scanner.word("at", 2) != 0) scanner.skip(" ");
    seconds = scanner.time();
    if (!scanner.done()) return {};
  }
  reading.has_short_year =
      is_short_month || (count == 3 && fields[0].digits != 4 && fields[2].digits != 4);
  reading.has_unknown_zone = scanner.has_unknown_zone;
  reading.by_order = days_by_order(fields, count, first_year);
  for (double& days : reading.by_order) days += seconds / day_seconds;
  return reading;
}

double read_time(std::string_view cell) {
  DateScanner scanner(cell);
  const double seconds = scanner.time();
  return scanner.done() ? seconds : no_number;
}

int year_of(double days) {
  const std::chrono::sys_days day{std::chrono::days(static_cast<int>(std::floor(days)))};
  return static_cast<int>(std::chrono::year_month_day(day).year());
}

std::string date_text(double days) {
  const double seconds = std::round(days * day_seconds);
  const double whole_days = std::floor(seconds / day_seconds);
  const int time = static_cast<int>(seconds - whole_days * day_seconds);
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(static_cast<int>(whole_days)))};
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02dZ",
                static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                static_cast<unsigned>(date.day()), time / 3600, time / 60 % 60, time % 60);
  const std::string_view written = text.data();
  return std::string(time == 0 ? written.substr(0, written.find('T')) : written);
}

const char* order_name(DateOrder order) {
  return order == DateOrder::mdy ? "mdy" : order == DateOrder::ymd ? "ymd" : "dmy";
}

DateOrder order_named(std::string_view name) {
  for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd}) {
    if (name == order_name(order)) return order;
  }
  return DateOrder::unknown;
}

}  // namespace netling
