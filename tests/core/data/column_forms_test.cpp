// What a whole column makes of cells that mean little alone.

#include "data/data_helpers.h"

namespace netling::data_test {
namespace {

using doctest::Contains;
using Texts = std::vector<std::string>;

/// A table whose column `a` has these cells, `times` over.
Dataset column_of(const Texts& cells, int times = 1, const ReadOptions& options = {}) {
  const auto count = static_cast<int>(cells.size());
  ReadOptions with_header = options;
  with_header.header = true;
  return read_table(csv_of("a,y", count * times,
                           [&](int row) { return join({"\"", cells[row % count], "\",", row}); }),
                    with_header);
}

/// The first of them as they are read, as JSON.
std::string read_as(const Texts& cells, int times = 1, const ReadOptions& options = {}) {
  const Json rows = all_rows(column_of(cells, times, options));
  Json read = Json::array();
  for (std::size_t row = 0; row < cells.size(); ++row) read.push_back(rows[row]["a"]);
  return read.dump();
}

Texts counting(int count, const std::function<std::string(int)>& cell) {
  Texts cells;
  for (int row = 0; row < count; ++row) cells.push_back(cell(row));
  return cells;
}

std::string type_of(const Texts& cells, int times = 1) {
  return summary_of(column_of(cells, times), "a")["type"];
}

}  // namespace

TEST_CASE("an accountant's columns are numbers") {
  CHECK(read_as({" $2,143.50 ", " $(514.25)", " $-   "}) == "[2143.5,-514.25,0]");
  CHECK(read_as({"5.50 CR", "7.25 DR", "1,000.00 CR"}) == "[5.5,-7.25,1000]");
  CHECK(read_as({"5.50", "7.25CR", "3.00", "2.00 CR"}) == "[5.5,-7.25,3,-2]");
  CHECK(read_as({"1.5 Cr", "2.5 Cr", "4 Cr"}) == "[1.5,2.5,4]");  // crores, a unit
}

TEST_CASE("flags and limits leave a range of values numbers, and classes classes") {
  CHECK(read_as({"63.5 p", "50.25", ":", ": c", "48 be", "7*"}) == "[63.5,50.25,null,null,48,7]");
  CHECK(read_as({"1.5 p", "2.5 e", "3.5 b"}) == "[1.5,2.5,3.5]");
  const Texts lab{"0.75", "<0.5", "1.25", "<0.5", ">100", "3"};
  CHECK(read_as(lab) == "[0.75,0.5,1.25,0.5,100,3]");
  CHECK(said(column_of(lab).notes()) == Contains(R"(Read "<0.5" as 0.5)"));
  CHECK(type_of({"0", "1", "2", ">2"}, 20) == "category");
  CHECK(type_of({"<30", ">30"}, 20) == "category");
  CHECK(type_of({"1 b", "1 c", "2 b", "2 c"}) == "category");
}

TEST_CASE("a column's times say whether two fields are hours or minutes") {
  CHECK(read_as({"12:30", "20:10", "1:04:35"}) == "[750,1210,3875]");
  CHECK(read_as({"58:12", "45:00", "10:04:35"}) == "[3492,2700,36275]");
  CHECK(read_as({"1:23.5", "1:24.25"}) == "[83.5,84.25]");
  CHECK(read_as({"58.5", "59.25", "57", "1:02.5"}) == "[58.5,59.25,57,62.5]");
  CHECK(read_as({"12:30", "20:15", "14:07:30"}) == "[12.5,20.25,14.125]");
  CHECK(read_as({"36:15:00", "8:30:00"}) == "[36.25,8.5]");
  CHECK(read_as({"42:15", "8:30"}) == "[42.25,8.5]");
  CHECK(read_as({"1h 15m", "45m", "2h"}) == "[1.25,0.75,2]");
  CHECK(read_as({"1m 5s", "45s"}) == "[65,45]");
  CHECK(read_as({"12", "30", "45 min", "50"}) == "[12,30,null,50]");
  CHECK(said(column_of({"58:12", "1:04:35"}).notes()) == Contains("as 3492 seconds"));
}

TEST_CASE("years of two digits stay together, and a doubt about their century is named") {
  const auto years = [](const Texts& digits) {
    Texts cells;
    for (const std::string& year : digits) cells.push_back("25/03/" + year);
    std::string read;
    for (const Json& date : Json::parse(read_as(cells)))
      read += date.get<std::string>().substr(0, 5);
    return read;
  };
  CHECK(years({"55", "95"}) == "1955-1995-");
  CHECK(years({"28", "47", "68", "85", "03"}) == "1928-1947-1968-1985-2003-");
  CHECK(years({"42", "61"}) == "1942-1961-");
  CHECK(years({"98", "07", "24"}) == "1998-2007-2024-");
  CHECK(years({"24", "29", "33", "41"}) == "2024-2029-2033-2041-");
  CHECK(said(column_of({"25/03/55", "25/03/95"}).notes()) == Contains(R"("25/03/55" as 1955)"));
  CHECK(column_of({"25/03/98", "25/03/24"}).notes().empty());
}

TEST_CASE("one slip does not turn a column's dates around") {
  Texts cells = counting(28, [](int row) { return join({row + 1, "/03/22"}); });
  cells.emplace_back("31/02/22");
  const Json read = Json::parse(read_as(cells));
  CHECK(read[14] == "2022-03-15");
  CHECK(read[28] == nullptr);
}

TEST_CASE("a zone that is not known is pointed out") {
  const Dataset data = column_of({"2020-01-31 12:00 NPT", "2020-02-01 12:00 Asia/Kathmandu"});
  CHECK(all_rows(data)[1]["a"] == "2020-02-01T12:00:00Z");
  CHECK(said(data.notes()) == Contains("taken as UTC"));
}

TEST_CASE("mixed currencies and units are never read as one") {
  for (const auto& [usual, other] : {std::pair{"$", "€"}, {"%", "$"}, {"kg", "lb"}}) {
    const auto cells = [&](int every) {
      return counting(100,
                      [&](int row) { return join({row, " ", row % every == 1 ? other : usual}); });
    };
    CHECK(type_of(cells(3)) == "text");
    CHECK(said(column_of(cells(3)).notes()) == Contains("mixes units"));
    CHECK(refusal([&] { Problem(column_of(cells(3)), Json{{"target", "a"}}); }) ==
          Contains("mixes the units"));
    CHECK(summary_of(column_of(cells(100)), "a")["missing"] == 1);
    CHECK(said(column_of(cells(100)).notes()) == Contains("(line 3)"));
  }
  CHECK(read_as({"$5", "6 USD", "7", "US$8"}) == "[5,6,7,8]");
  CHECK(said(column_of({"20%", "0.3", "25%"}).notes()) == Contains("0.3% and not 30%"));
}

TEST_CASE("ticked choices are no decimals, and do not decide the other columns") {
  CHECK(
      rows_in("a,b,c\n\"2,5\",1.125,\"12,000\"\n3,3.875,\"7,250\"\n\"1,4\",2.001,\"9,900\"\n")[0] ==
      Json::parse(R"({"a":"2,5","b":1.125,"c":12000})"));
  CHECK(read_as({"1,3", "2", "1,2,4", "4"}) == R"(["1,3","2","1,2,4","4"])");
  CHECK(read_as({"1,3", "2", "2,7"}) == "[1.3,2,2.7]");
  CHECK(rows_in("a,b\n\"1,3\",1.125\n\"4,2\",980\n")[0] == Json::parse(R"({"a":1.3,"b":1125})"));
}

TEST_CASE("codes keep their spelling and their identity") {
  CHECK(read_as({"0117", "117", "0331", "331"}, 9) == R"(["0117","117","0331","331"])");
  CHECK(read_as({"01", "02", "10"}, 9) == R"(["01","02","10"])");
  CHECK(read_as({"1.1", "1.10", "1.9", "2.0"}, 9) == R"(["1.1","1.10","1.9","2.0"])");
  CHECK(read_as({"1.1", "1.10", "1.2.3", "beta"}, 9) == R"(["1.1","1.10","1.2.3","beta"])");
  CHECK(read_as({"1", "1.0", "2.5", "2.50", "1.10", "3.75"}, 9) == "[1,1,2.5,2.5,1.1,3.75]");
  CHECK(read_as({"1", "1.0", "some", "many"}, 9) == R"(["1","1","some","many"])");
  CHECK(type_of(counting(60, [](int row) { return join({row / 10, row % 10}); })) == "number");
  CHECK(type_of(counting(48, [](int row) {
          return join({row / 20, row / 2 % 10, row % 2 == 0 ? "00" : "30"});
        })) == "number");

  CHECK(type_of(counting(50, [](int row) { return join({row / 10, row % 10}); }), 9) == "category");
  CHECK(type_of(counting(200, [](int row) { return row % 50 == 0 ? "0117" : "117"; })) ==
        "category");
  CHECK(type_of(counting(200, [](int row) { return row == 0 ? "02" : join({row % 3}); })) ==
        "number");
  CHECK(rows_in("hour,shop\n07,07\n12,12\n")[0] == Json::parse(R"({"hour":7,"shop":"07"})"));

  const std::string text = csv_of("x,y", 40, [](int row) {
    const char* code = std::array{"07", "7", "007", "70"}[row % 4];
    return join({code, ",", code});
  });
  const Fitted model(text, R"({"target":"y"})");
  CHECK(model.encoder.labels() == Texts{"007", "07", "7", "70"});
  CHECK(model.encode("x\n07\n7\n0007\n") == std::vector<float>{0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0});
  CHECK(model.encode(R"([{"x":7}])") == std::vector<float>{0, 0, 1, 0});
  const Fitted as_numbers(text, R"({"target":"y","task":"regression"})");
  CHECK(as_numbers.encoder.encode_with_answers(as_numbers.data).actual[3] == 70);
}

TEST_CASE("NA is a code among codes like it, and otherwise missing") {
  CHECK(read_as({"NA", "EU", "AS", "N/A"}, 9) == R"(["NA","EU","AS",null])");
  CHECK(read_as({"NA", "EMEA", "APAC"}, 9) == R"(["NA","EMEA","APAC"])");
  CHECK(read_as({"NA", "ZA", "BW"}, 9) == R"(["NA","ZA","BW"])");
  for (const Texts& cells : {Texts{"NA", "Y", "N"}, {"NA", "SI", "NO"}, {"NA", "TA", "Gd", "Ex"}}) {
    CHECK(Json::parse(read_as(cells, 9))[0] == nullptr);
  }
  CHECK(rows_in("state,size\nTX,1\nNA,2\nCA,NA\nTX,4\n")[1]["state"] == nullptr);
}

TEST_CASE("the option missing takes the place of the usual marks") {
  const ReadOptions options = read_options(Json::parse(R"({"missing":["-999","void"]})"));
  CHECK(read_as({"5", "-999", "", "-999.0", "7"}, 1, options) == "[5,null,null,null,7]");
  CHECK(read_as({"NA", "void", "?", "", "x"}, 9, options) == R"(["NA",null,"?",null,"x"])");
  CHECK(refusal([] { read_options(Json::parse(R"({"missing":"NA"})")); }) ==
        Contains("options.missing"));
}

}  // namespace netling::data_test
