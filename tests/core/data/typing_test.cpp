#include "data/data_helpers.h"

namespace netling::data_test {
namespace {

using doctest::Contains;

/// The summary of a column of 200 cells. It is not the table's first.
Json judged(const std::string& name, const std::function<std::string(int)>& cell) {
  const std::string text =
      csv_of("other," + name, 200, [&](int row) { return join({noise(row), ",", cell(row)}); });
  return summary_of(read_table(text), name);
}

std::string shuffled_whole(int row) { return join({1000 + row * 7919 % 10007}); }

}  // namespace

TEST_CASE("a column's type is judged from all its rows") {
  const Json stray = judged("a", [](int row) { return row == 199 ? "ten" : shuffled_whole(row); });
  CHECK(stray["type"] == "number");
  CHECK(stray["missing"] == 1);
  CHECK(judged("a", [](int row) {
          return row % 3 == 0 ? "unknown" : shuffled_whole(row);
        })["type"] == "number");
  CHECK(judged("a", [](int row) { return row % 12 == 0 ? "3+" : join({row % 3}); })["type"] ==
        "category");
  CHECK(judged("a", [](int row) { return row < 100 ? join({row}) : join({"A/", row}); })["type"] ==
        "text");
  CHECK(judged("a", [](int row) { return join({"0213", row % 5}); })["type"] == "category");
  CHECK(judged("a", [](int row) { return join({20200101 + row % 28}); })["type"] == "date");
  CHECK(judged("a", [](int row) { return join({20200101 + row % 90}); })["type"] == "number");

  const Json signs = judged("a", [](int row) {
    return row % 3 == 0 ? "None" : row % 3 == 1 ? "-" : "+";
  });
  CHECK(signs["missing"] == 0);
  CHECK(signs["distinct"] == 3);
  CHECK(judged("a", [](int row) { return row % 2 == 0 ? "O?Brien" : "?"; })["missing"] == 100);
}

TEST_CASE("row numbers, ids, constants and free text are left out with their reasons") {
  const auto reason = [](const std::string& name, const std::function<std::string(int)>& cell) {
    return doctest::String(judged(name, cell).value("reason", "used").c_str());
  };
  const auto count = [](int row) { return join({row + 1}); };
  CHECK(reason("RowNumber", count) == Contains("row number"));
  CHECK(reason("CustomerId", shuffled_whole) == Contains("an id, different"));
  CHECK(reason("customer_id", [](int row) { return join({row % 40}); }) == Contains("repeats"));
  CHECK(reason("a", [](int row) { return join({"C", 1000 + row % 40}); }) == Contains("repeats"));
  CHECK(reason("a", [](int row) { return join({15600001 + row * 37}); }) == Contains("an id"));
  for (const char* name : {"patient_nbr", "Kundennummer", "MRN", "pid"}) {
    CHECK(reason(name, [](int row) { return join({row % 40}); }) == Contains("repeats"));
  }
  CHECK(reason("Customer Name", [](int row) { return join({"Ann ", row % 40}); }) ==
        Contains("repeats"));
  CHECK(reason("a", [](int) { return "same"; }) == Contains("constant"));
  CHECK(reason("a", [](int) { return "NA"; }) == Contains("missing"));
  CHECK(reason("a", [](int row) { return join({"word ", row, " more"}); }) == Contains("text"));
  // Past 2^53 these would all be one number.
  const Json long_ids = judged("a", [](int row) { return join({"9007199254740992", 100 + row}); });
  CHECK(long_ids["distinct"] == 200);
  CHECK(long_ids["used"] == false);

  CHECK(reason("salary", shuffled_whole) == "used");
  CHECK(reason("paid", shuffled_whole) == "used");
  CHECK(reason("year", [](int row) { return join({1800 + row}); }) == "used");
  CHECK(reason("x", count) == "used");
  CHECK(reason("size", count) == "used");
  CHECK(reason("revenue", [](int row) { return join({15600001 + row * 37}); }) == "used");
  CHECK(reason("type_id", [](int row) { return join({row % 12}); }) == "used");
  CHECK(reason("subject", [](int row) { return std::string(3, char('a' + row % 8)); }) == "used");
  CHECK(reason("tick", [](int row) { return row % 4 == 0 ? "x" : ""; }) == "used");
  CHECK(summary_of(read_table(csv_of("id", 19, count)), "id")["used"] == true);
  CHECK(summary_of(read_table(",a\n0,5\n1,7\n"), "column1")["used"] == false);
}

TEST_CASE("one unit throughout a column, or times of day, make it numbers") {
  CHECK(rows_in("a;b;c;d\n12,5 kg;1 day;13:45;-3°C\n1.200,5kg;2 days;6:30 pm;4 °C\nNA;30 "
                "days;0:00:36;5°C\n") ==
        rows_in("a,b,c,d\n12.5,1,13.75,-3\n1200.5,2,18.5,4\n,30,0.01,5\n"));
  const auto with = [](const char* usual, int every, const char* other) {
    return judged("a", [=](int row) { return join({row + 2, row % every == 1 ? other : usual}); });
  };
  CHECK(with(" m2", 1, "")["max"] == 201);
  CHECK(with(" kg", 1, "")["used"] == true);
  CHECK(with(" kg", 200, " g")["missing"] == 1);
  CHECK(with(" kg", 5, " g")["type"] == "text");
  CHECK(with("k", 5, "")["type"] == "text");
  CHECK(with(".jpg", 1, "")["type"] == "text");
  CHECK(with(":30", 1, "")["max"] == 201.5);
  CHECK(judged("a", [](int row) { return row < 99 ? "36 months" : "60 months"; })["type"] ==
        "category");
}

TEST_CASE("a model takes its column's unit or none, and refuses another") {
  const Fitted fitted("a,y\n1 kg,u\n3 kg,v\n", R"({"target":"y"})");
  const Encoder stored = Encoder::from_json(fitted.encoder.to_json());
  for (const char* rows : {R"({"a":"4 kg"})", R"({"a":4})", "a,b\n4 kg,1\n5 kg,2\n"}) {
    CHECK(stored.encode(read_table(rows)).values[0] == 2);
  }
  CHECK(refusal([&] { (void)fitted.encode("a,b\n4 lb,1\n5 lb,2\n"); }) ==
        Contains(R"("lb", but had "kg")"));
  CHECK(refusal([&] { (void)fitted.encode(R"({"a":"4 lb"})"); }) == Contains(R"(has "4 lb")"));
}

TEST_CASE("the rest of the file settles a number or a date with two meanings") {
  CHECK(rows_in("a;b\n1,234;0,5\n12;1\n")[0]["a"] == 1.234);
  CHECK(rows_in("a;b\n1.234;0,5\n12;1\n")[0]["a"] == 1234);
  CHECK(rows_in("a;b\n1,234;0.5\n12;1\n")[0]["a"] == 1234);
  CHECK(rows_in(R"([{"a":1.234,"b":"0,5"}])")[0]["a"] == 1.234);
  CHECK(rows_in("a\n01/02/2020\n13/02/2020\n")[0]["a"] == "2020-02-01");
  CHECK(rows_in("a\n01/02/2020\n02/13/2020\n")[0]["a"] == "2020-01-02");
  CHECK(rows_in("a,b\n01/02/2020,12/31/2020\n")[0]["a"] == "2020-01-02");
  CHECK(rows_in("a\n01.02.2020\n")[0]["a"] == "2020-02-01");
}

TEST_CASE("what nothing settles is refused for training, with the setting that decides") {
  const auto train = [](std::string_view text, const ReadOptions& options = {}) {
    return refusal([&] { Problem(read_table(text, options), Json{{"target", "y"}}); });
  };
  const std::string numbers = "a;b;y\n1,234;1;0\n12;2;1\n";
  CHECK(train(numbers) == Contains("ambiguous-data: In \"a\", \"1,234\" (line 2)"));
  CHECK(train(numbers) == Contains("decimal"));
  CHECK(train(numbers, {.decimal = ','}) == "accepted");
  CHECK(rows_in(numbers, {.decimal = ','})[0]["a"] == 1.234);

  const std::string dates = "a,b,y\n01/02/2020,1,0\n03/04/2020,2,1\n";
  CHECK(train(dates) == Contains("2020-02-01 or 2020-01-02"));
  CHECK(describe(read_table(dates))["notes"][0].get<std::string>().find("dateOrder") !=
        std::string::npos);
  CHECK(rows_in(dates, {.date_order = DateOrder::mdy})[1]["a"] == "2020-03-04");
  CHECK_NOTHROW(Fitted(dates, R"({"target":"y","columns":{"a":"ignore"}})"));
}

TEST_CASE("a summary has the column's distribution") {
  const Dataset data = read_table("n,c\n1,a\n2,b\n2,B\n4,b\n,\n4,\n");
  CHECK(summary_of(data, "n") == Json::parse(R"({"name":"n","type":"number","missing":0,"used":true,
    "distinct":3,"min":1,"max":4,"median":2,"histogram":[1,2,0,2]})"));
  CHECK(summary_of(data, "c")["top"] ==
        Json::parse(R"([{"value":"b","count":3},{"value":"a","count":1}])"));
  CHECK(refusal([&] { row_objects(data, std::vector<Row>{5}); }) == Contains("bad-argument"));
}

}  // namespace netling::data_test
