#include <cmath>

#include "data/characters.h"
#include "data/data_helpers.h"
#include "data/reading/dates.h"
#include "data/reading/durations.h"
#include "data/reading/numbers.h"

namespace netling::data_test {

TEST_CASE("numbers are read as people write them") {
  struct Case {
    const char* cell;
    char decimal;
    double value;
  };
  for (const Case& one : std::vector<Case>{{"-1.5e3", '.', -1500},
                                           {"+7", '.', 7},
                                           {".5", '.', 0.5},
                                           {"1,234.5", '.', 1234.5},
                                           {"1.234,5", '.', 1234.5},
                                           {"1,234", '.', 1234},
                                           {"1,234", ',', 1.234},
                                           {"1.234", ',', 1234},
                                           {"0.234", ',', 0.234},
                                           {"1,5E-2", ',', 0.015},
                                           {"1 234 567,8", ',', 1234567.8},
                                           {"1\u202f234", ',', 1234},
                                           {"1'234.5", '.', 1234.5},
                                           {"12,34,567", '.', 1234567},
                                           {"$1,200.50", '.', 1200.5},
                                           {"-$5", '.', -5},
                                           {"$-5", '.', -5},
                                           {"$.99", '.', 0.99},
                                           {"($1,200)", '.', -1200},
                                           {"160.06-", '.', -160.06},
                                           {"−3", '.', -3},
                                           {"12,50 €", ',', 12.5},
                                           {"EUR 3", '.', 3},
                                           {"12.5%", '.', 12.5},
                                           {"６２.５", '.', 62.5},
                                           {"$(514.24)", '.', -514.24},
                                           {"$ (1,200.00)", '.', -1200},
                                           {"(3,5) €", ',', -3.5},
                                           {"(2.5)%", '.', -2.5},
                                           {"$ -", '.', 0},
                                           {"- €", ',', 0},
                                           {"12,- €", ',', 12},
                                           {"Rs.99", '.', 99},
                                           {"1,200.50 DR", '.', -1200.5},
                                           {"12.3 p", '.', 12.3},
                                           {"12,3 bep", ',', 12.3},
                                           {"12.3**", '.', 12.3},
                                           {"7%†", '.', 7},
                                           {"1,234[12]", '.', 1234},
                                           {"12.3 (e)", '.', 12.3},
                                           {"12.3¹", '.', 12.3},
                                           {"<0.5", '.', 0.5},
                                           {"≥ 1 000", '.', 1000}}) {
    CAPTURE(one.cell);
    CHECK(read_number(one.cell).value(one.decimal) == one.value);
  }
  for (const char* word :
       {"",      "-",   "abc",    "A5",      "5A", "1,2,3", "1.2.3",      "12 34", "3+",  "1-2",
        "inf",   "nan", "1e999",  "0x10",    "()", "10:30", "2020-01-02", "$(5",   "--5", "-%",
        "5 sec", "5 m", "12 (3)", "5 [2-9]", "<",  "*",     "a[1]",       "<=50K"}) {
    CAPTURE(word);
    CHECK_FALSE(read_number(word).is_number());
  }
}

TEST_CASE("dates are read in the usual spellings") {
  // Python: (date(2020, 1, 31) - date(1970, 1, 1)).days
  constexpr double day = 18292;
  for (const char* cell : {"2020-01-31",
                           "2020/1/31",
                           "2020.01.31",
                           "20200131",
                           "31/01/2020",
                           "31.1.20",
                           "31 Jan 2020",
                           "31 Jan. 2020",
                           "31-JAN-20",
                           "31. January 2020",
                           "Jan 31, 2020",
                           "Jan. 31 2020",
                           "January 31st, 2020",
                           "Fri, 31 Jan 2020 00:00:00 GMT",
                           "2020-01-31T00:00:00.000Z",
                           "2020-01-31 02:30+02:30",
                           "31/1/2020 12:00 AM",
                           "2020-01-30T19:00:00-0500",
                           "2020/01/31 1:00:00 AM GMT+1",
                           "2020/01/30 7:00:00 p.m. EST",
                           "31.01.2020 05:30 UTC+5:30",
                           "Thu Jan 30 16:00:00 PST 2020",
                           "Fri Jan 31 00:00:00 +0000 2020",
                           "Fri Jan 31 2020 01:00:00 GMT+0100 (Central European Standard Time)",
                           "2020-01-31 01:00:00 +0100 CET",
                           "2020-01-31T09:00+09:00[Asia/Tokyo]",
                           "31/Jan/2020:02:00:00 +0200",
                           "January 31, 2020 at 1:00 AM CET"}) {
    CAPTURE(cell);
    CHECK(read_date(cell).value(DateOrder::dmy) == day);
  }
  CHECK(read_date("1/31/2020 6:00 PM").value(DateOrder::mdy) == day + 0.75);
  CHECK(read_date("Jan 2020").value(DateOrder::dmy) == day - 30);
  CHECK(read_date("Jan-20").value(DateOrder::dmy) == day - 30);
  CHECK(read_date("2020-01").value(DateOrder::dmy) == day - 30);
  CHECK(read_date("1969-12-31").value(DateOrder::dmy) == -1);
  CHECK(date_text(day) == "2020-01-31");
  CHECK(date_text(-0.25) == "1969-12-31T18:00:00Z");
  for (const char* word :
       {"2021-02-29", "2020-13-01", "32/13/2020", "1 2 2020", "2020.05", "March", "Jan 20",
        "20-Jan", "Marathon 2020", "2020-01-31 25:00", "2020-01-31 x", "555-12-3456"}) {
    CAPTURE(word);
    CHECK_FALSE(read_date(word).is_date());
  }
}

TEST_CASE("durations are read as hours or as seconds") {
  for (const auto& [cell, seconds] :
       std::vector<std::pair<const char*, double>>{{"1:04:35", 3875},
                                                   {"58:12", 3492},
                                                   {"1:23.456", 83.456},
                                                   {"1:23,5", 83.5},
                                                   {"36:10:00", 130200},
                                                   {"-0:30", -30},
                                                   {"1h 5m", 3900},
                                                   {"1h05", 3900},
                                                   {"2 hrs, 15 Mins", 8100},
                                                   {"1.5 h", 5400},
                                                   {"1m30s", 90},
                                                   {"2 days 03:00:01", 183601},
                                                   {"PT1H5M", 3900}}) {
    CAPTURE(cell);
    CHECK(read_duration(cell, stopwatch_unit) == doctest::Approx(seconds));
  }
  CHECK(read_duration("36:15", clock_unit) == 36.25);
  CHECK(read_duration("1h 15m", clock_unit) == 1.25);
  for (const char* word :
       {"", "5", "1:60", "1:5", "1:234", "1:02:03:04", "1.5:30", "5M", "5m 1h", "h", "1h 2:30"}) {
    CAPTURE(word);
    CHECK(std::isnan(read_duration(word, stopwatch_unit)));
  }
}

// This runs against utf8proc natively, and against the JavaScript engine in WebAssembly.
TEST_CASE("folding makes spellings of one word equal, and no others") {
  // Python: unicodedata.normalize("NFKD", word.casefold())
  for (const auto& [word, expected] :
       std::vector<std::pair<const char*, const char*>>{{"New  YORK", "new york"},
                                                        {"a\u00a0\u3000b", "a b"},
                                                        {"ZÜRICH", "zu\u0308rich"},
                                                        {"Zu\u0308rich", "zu\u0308rich"},
                                                        {"ŁÓDŹ", "ło\u0301dz\u0301"},
                                                        {"МОСКВА", "москва"},
                                                        {"ҚАЗАҚ", "қазақ"},
                                                        {"ՀԱՅ", "հայ"},
                                                        {"HUẾ", "hue\u0302\u0301"},
                                                        {"ΟΔΌΣ", "οδο\u0301σ"},
                                                        {"οδός", "οδο\u0301σ"},
                                                        {"Straße", "strasse"},
                                                        {"STRAẞE", "strasse"},
                                                        {"ılık", "ılık"},
                                                        {"İz", "i\u0307z"},
                                                        {"Ｙｅｓ", "yes"},
                                                        {"ﬁn", "fin"},
                                                        {"㎒", "mhz"},
                                                        {"한", "\u1112\u1161\u11ab"},
                                                        {"東京🙂", "東京🙂"}}) {
    CAPTURE(word);
    CHECK(folded(word) == expected);
  }
  CHECK(trimmed("\u00a0 a b\t") == "a b");
}

TEST_CASE("only well-formed UTF-8 is text") {
  CHECK(is_utf8("plain, ü, 東京, 🙂"));
  for (const char* bytes :
       {"\xfc", "\xc3", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "eight ok\xe6\x9d"}) {
    CHECK_FALSE(is_utf8(bytes));
  }
}

}  // namespace netling::data_test
