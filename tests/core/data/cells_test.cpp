#include <cmath>

#include "data/characters.h"
#include "data/data_helpers.h"
#include "data/reading/dates.h"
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
                                           {"６２.５", '.', 62.5}}) {
    CAPTURE(one.cell);
    CHECK(read_number(one.cell).value(one.decimal) == one.value);
  }
  for (const char* word : {"", "-", "abc", "A5", "5A", "1,2,3", "1.2.3", "12 34", "3+", "1-2",
                           "inf", "nan", "1e999", "0x10", "()", "10:30", "2020-01-02"}) {
    CAPTURE(word);
    CHECK_FALSE(read_number(word).is_number());
  }
}

TEST_CASE("dates are read in the usual spellings") {
  // Python: (date(2020, 1, 31) - date(1970, 1, 1)).days
  constexpr double day = 18292;
  for (const char* cell :
       {"2020-01-31", "2020/1/31", "2020.01.31", "20200131", "31/01/2020", "31.1.20", "31 Jan 2020",
        "31-JAN-20", "31. January 2020", "Jan 31, 2020", "Jan. 31 2020", "January 31st, 2020",
        "Fri, 31 Jan 2020 00:00:00 GMT", "2020-01-31T00:00:00.000Z", "2020-01-31 02:30+02:30",
        "31/1/2020 12:00 AM", "2020-01-30T19:00:00-0500"}) {
    CAPTURE(cell);
    CHECK(read_date(cell).value(DateOrder::dmy) == day);
  }
  CHECK(read_date("1/31/2020 6:00 PM").value(DateOrder::mdy) == day + 0.75);
  CHECK(read_date("Jan 2020").value(DateOrder::dmy) == day - 30);
  CHECK(read_date("2020-01").value(DateOrder::dmy) == day - 30);
  CHECK(read_date("1969-12-31").value(DateOrder::dmy) == -1);
  CHECK(date_text(day) == "2020-01-31");
  CHECK(date_text(-0.25) == "1969-12-31T18:00:00Z");
  for (const char* word : {"2021-02-29", "2020-13-01", "32/13/2020", "1 2 2020", "2020.05", "March",
                           "Marathon 2020", "2020-01-31 25:00", "2020-01-31 x", "555-12-3456"}) {
    CAPTURE(word);
    CHECK_FALSE(read_date(word).is_date());
  }
}

TEST_CASE("folding makes spellings of one word equal, and no others") {
  CHECK(folded("New  YORK") == "new york");
  CHECK(folded("ZÜRICH") == folded("Zu\u0308rich"));
  CHECK(folded("ŁÓDŹ") == folded("łódź"));
  CHECK(folded("МОСКВА") == "москва");
  CHECK(folded("Ｙｅｓ") == "yes");
  CHECK(folded("東京") == "東京");
  CHECK(folded("Zürich") != folded("Zurich"));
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
