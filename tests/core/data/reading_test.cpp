#include "common/limits.h"
#include "data/data_helpers.h"
#include "data/reading/delimited.h"

namespace netling::data_test {

using doctest::Contains;

TEST_CASE("every form of a table gives the rows of the clean file") {
  const Json clean = Json::parse(R"([{"city":"New York","size":1200.5,"kind":"a"},
    {"city":"Köln","size":3.25,"kind":"b"},{"city":"Rome","size":null,"kind":"a"},
    {"city":"Oslo","size":-7,"kind":"b"}])");
  const std::string head = "city,size,kind\n";
  const std::string top = "New York,1200.5,a\nKöln,3.25,b\n";
  const std::string rest = "Rome,,a\nOslo,-7,b\n";
  const std::string plain = head + top + rest;
  for (const std::string& text : std::vector<std::string>{
           plain,
           "\ufeff" + plain + "\n\n",
           "city,size,kind\r\nNew York,1200.5,a\r\nKöln,3.25,b\rRome,NA,a\r\r\nOslo,-7,b",
           "city;size;kind\nNew York;1.200,5;a\nKöln;3,25;b\nRome;?;a\nOslo;-7;b\n",
           "sep=|\ncity|size|kind\nNew York|1200.5|a\nKöln|3.25|b\nRome|-|a\nOslo|-7|b\n",
           "city\tsize\tkind\nNew York\t1,200.5\ta\nKöln\t3.25\tb\nRome\t\ta\nOslo\t-7\tb\n",
           std::string(
               "city , size , kind\n \"New York\" , \"$1,200.50\" , a\nKöln , $3.25 , b\n") +
               "Rome , , A\nOslo , ($7) , b\n",
           "city,size,kind,\nNew York,1200.5,a,\nKöln,3.25,b,\nRome,,a,\nOslo,-7,b,\n",
           head + "New York,1200.5,a,\nKöln,3.25,b,\nRome,,a,\nOslo,-7,b,\n",
           "Cities\n" + plain,
           "Cities,,\nMade on,2020-01-31,\n,,\n" + plain,
           "Cities, sizes, kinds\n\n" + plain,
           "# one, two, three, four\n" + plain,
           head + ",km²,\n" + top + rest,
           head + top + head + rest,
           head + top + "\n,,\n  \n" + rest,
           plain + "Total,1196.75,\n",
           plain + "(4 rows)\n",
           std::string("city       size  kind\nNew York 1200.5  a\nKöln       3.25  b\nRome        "
                       "     a\n") +
               "Oslo         -7  b\n",
           std::string(
               "Cities\n\n    city   size kind\nNew York 1200,5    a\n    Köln   3,25    b\n") +
               "    Rome    NaN    a\n    Oslo     -7    b\n",
           "city size kind\n\"New York\" 1200.5 a\nKöln 3.25 b\nRome NA a\nOslo -7 b\n",
           "city size kind\n\"New York\" 1200.5 a\nKöln 3.25 b\nRome  a\nOslo -7 b\n",
           clean.dump(2),
           "```json\n" + clean.dump() + "\n```\n",
           clean.dump(-1, ' ', true),
           R"({"count": 4, "data": )" + clean.dump() + "}",
           R"({"city":"New York","size":1200.5,"kind":"a"}
              {"kind":"b","size":"3.25","city":"Köln"}
              {"city":"Rome","kind":"a"}
              {"city":"Oslo","size":-7,"kind":"b"})",
           R"([["Cities"],[],["city","size","kind"],["New York",1200.5,"a"],["Köln",3.25,"b"],
               ["Rome",NaN,"a"],["Oslo",-7,"b",null]])",
       }) {
    CAPTURE(text);
    CHECK(rows_in(text) == clean);
  }
}

TEST_CASE("what reading leaves out or changes is noted with its line") {
  const Dataset data =
      read_table("Title\nx,x,y\n1,2,Yes\n\nx,x,y\noops,3,YES\n4,5\n6,7,Yes\n8,9,No\n");
  const doctest::String notes = said(data.notes());
  CHECK(notes == Contains("title above the table: \"Title\" (line 1)"));
  CHECK(notes == Contains("1 empty row: line 4"));
  CHECK(notes == Contains("repeated header at line 5"));
  CHECK(notes == Contains("\"oops\" (line 6)"));
  CHECK(notes == Contains("count as missing: line 7"));
  CHECK(notes == Contains("\"x_2\""));
  CHECK(notes == Contains("\"YES\" as \"Yes\""));
  CHECK(read_table("x,y\n1,2\n3,4\n").notes().empty());
}

TEST_CASE("quotes hold separators, quotes and line breaks") {
  const Dataset data =
      read_table("a,b\n\"x, \"\"y\"\"\r\nz\",1\n\"Big\" Jim,2\n5\" disk,word\nc,4\n");
  const Json rows = all_rows(data);
  CHECK(rows[0]["a"] == "x, \"y\"\r\nz");
  CHECK(rows[1]["a"] == "\"Big\" Jim");
  CHECK(rows[2]["a"] == "5\" disk");
  CHECK(said(data.notes()) == Contains("\"word\" (line 5)"));
}

TEST_CASE("the header is told from the rows") {
  const auto names = [](std::string_view text, const ReadOptions& options = {}) {
    std::string all;
    for (const Json& column : Json(describe(read_table(text, options))["columns"])) {
      all += column["name"].get<std::string>() + " ";
    }
    return all;
  };
  CHECK(names("5.1,3.5,setosa\n4.9,3,setosa\n") == "column1 column2 column3 ");
  CHECK(names("1,5;2,5\n3,5;4,5\n") == "column1 column2 ");
  CHECK(names("Title\n1,2,3\n4,5,6\n7,8,9\n") == "column1 column2 column3 ");
  CHECK(names("p,x\ne,x\np,b\n") == "column1 column2 ");
  CHECK(names("class,cap\ne,x\np,b\nclass,cap\n") == "class cap ");
  CHECK(names("weight\n1,5\n2,5\n") == "weight ");
  CHECK(names("name\nJohn Smith\nAnn Lee\n") == "name ");
  CHECK(names("day\n8 March 2021\n9 March 2021\n") == "day ");
  CHECK(names("  x y\n1 5 6\n2 7 8\n") == "column1 x y ");
  CHECK(names("who           n\nAnn de Vries  1\nBo            2\n") == "who n ");
  CHECK(names("#,name\n1,a\n2,b\n") == "# name ");
  CHECK(names("# x y\n1 2\n3 4\n") == "x y ");
  CHECK(names("[cm],[kg]\n1,2\n") == "[cm] [kg] ");
  CHECK(names(",x,y\n0,5,6\n1,7,8\n") == "column1 x y ");
  CHECK(names("x y\n\"1\" 5 6\n\"2\" 7 8\n") == "column1 x y ");
  CHECK(names("a,a,a_2\n1,2,3\n") == "a a_3 a_2 ");
  CHECK(names("fixed acidity   pH\n          7.4 3.51\n         11.2 3.16\n") ==
        "fixed acidity pH ");
  const auto numbers = [](int row) { return join({noise(row), ",", noise(row, 1), ",", row}); };
  CHECK(names(csv_of("0,1,2", 12, numbers)) == "0 1 2 ");
  CHECK(names("land,2019,2020\nPeru,5,7\n") == "land 2019 2020 ");
  CHECK(names("Ann,2019,2020\nBo,2001,2007\n") == "column1 column2 column3 ");

  CHECK(names("1,2\n3,4\n", {.header = true}) == "1 2 ");
  CHECK(names("a,b\nc,d\n", {.header = false}) == "column1 column2 ");
  CHECK(names("a:b\n1:2\n", {.separator = ':'}) == "a b ");
}

TEST_CASE("spaces and a tab part the cells of one line") {
  CHECK(rows_in("18.0   8   307.0\t\"chevy malibu\"\n15.0   8   ?\t\"buick\"\n")[0] ==
        Json::parse(R"({"column1":18,"column2":8,"column3":307,"column4":"chevy malibu"})"));
}

TEST_CASE("JSON rows may nest, and one object is one row") {
  CHECK(rows_in(R"({"a":{"b":1,"c":"\ud83d\ude42\ud83d"},"tags":[1,"b"],"ok":true})") ==
        Json::parse(R"([{"a.b":1,"a.c":"🙂\ufffd","tags":"[1,\"b\"]","ok":"true"}])"));
  CHECK(read_table(R"([{"a":null},{}])").rows() == 2);
}

TEST_CASE("a broken table is refused with its cause") {
  const auto why = [](std::string_view text) { return refusal([&] { read_table(text); }); };
  CHECK(why("") == Contains("bad-data: The file is empty"));
  CHECK(why(" \n\n") == Contains("empty"));
  CHECK(why("[]") == Contains("empty"));
  CHECK(why("a,b\n") == Contains("header but no rows"));
  CHECK(why("a,b\n1,2\n3,4\n5,6,7\n8,9\n") == Contains("Line 4 has 3 cells"));
  CHECK(why("a b c\n1 2 3\n44 55 66\n7 8\n9 10 11\n") == Contains("Line 4 has 2 cells"));
  CHECK(why("a,b\n1,2\n3,\"cut") == Contains("line 3 never closes"));
  CHECK(why("a,b\nK\xf6ln,2\n") == Contains("UTF-8"));
  CHECK(why(std::string("a,b\nx\0,2\n", 9)) == Contains("a zero byte at line 2, column 2"));
  CHECK(why("<!DOCTYPE html><html>") == Contains("web page"));
  CHECK(why("[{\"a\":1},\n{\"a\" 2}]") == Contains("line 2, column 6: expected a colon"));
  CHECK(why("[{\"a\":1},{\"a\":") == Contains("cut short"));
  CHECK(why(R"({"rows":[{"a":"x},{"a":"y"}]})") == Contains("line 1, column 21"));
  CHECK(why(R"([{"a":1,"a":2}])") == Contains("twice"));
  CHECK(why(R"({"a":{"0":1,"1":2},"b":{"0":3,"1":4}})") == Contains("orient=\"records\""));
  CHECK(refusal([] { read_options(Json::parse(R"({"dateorder":"dmy"})")); }) ==
        Contains("bad-argument: options.dateorder: there is no such setting. Did you mean"));
  CHECK(read_options(Json::parse(R"({"separator":"tab"})")).separator == '\t');
}

TEST_CASE("a table past a limit is refused") {
  const auto why = [](std::string_view text) { return refusal([&] { read_table(text); }); };
  std::string wide = "1";
  for (int column = 0; column < limits::columns; ++column) wide += ",1";
  CHECK(why(wide) == Contains("over-limit: The data has more than 20000 columns"));
  CHECK(why("[{\"a\":" + std::string(100, '[')) == Contains("over-limit"));

  // A small file can ask for many cells: each row here has one key, and each key is a column.
  std::string sparse;
  for (int row = 0; row < 9'000; ++row) sparse += "{\"a\":1}\n";
  sparse += "{";
  for (int key = 0; key < 9'000; ++key) sparse += join({"\"k", key, "\":1,"});
  CHECK(why(sparse + "}") == Contains("cells, which is the limit"));
}

TEST_CASE("rows are counted ahead, so a table past a limit is refused before its end is read") {
  // 4,000 columns leave room for 16,000 rows.
  constexpr int width = 4'000;
  constexpr int most = limits::cells / width;
  const auto why = [](const std::string& start, std::string_view row, int rows, const char* end) {
    std::string text = start;
    for (int count = 0; count < rows; ++count) text += row;
    // Reading would be refused at the end, and in another way.
    return refusal([&] { read_table(text + end); });
  };
  std::string keys = "{";
  for (int key = 0; key < width; ++key) keys += join({"\"", key, "\":1,"});
  keys += "},";
  constexpr const char* row = R"({"0":["\"{\\",{}]},)";
  for (const char* wrapping : {"", "[", R"({"rows":[)"}) {
    CHECK(why(wrapping + keys, row, most, "broken") == Contains("cells, which is the limit"));
    CHECK(why(wrapping + keys, row, most - 1, "broken") == Contains("JSON is broken"));
  }
}

TEST_CASE("counting the rows of CSV passes over blank lines, empty rows and quoted line breaks") {
  // As if the 256th row of the widest table had just been read, which leaves room for so many.
  constexpr int room = limits::cells / limits::columns - 256;
  const auto why = [](const std::string& row, int rows) {
    const std::string text = csv_of("first", rows, [&](int) { return row; });
    DelimitedReader reader(text, {','});
    Record record;
    reader.next(record);
    Table table;
    table.columns.resize(limits::columns);
    table.rows = 255;
    return refusal([&] { reader.finish_row(table, {}); });
  };
  const std::string filler(50, 'x');  // so that the text is several stretches long
  for (const std::string& row : {filler + ",1\r\n\r\n,,\r", "\"a\n" + filler + "\"\"\nb\",1"}) {
    CHECK(why(row, room) == "accepted");
    CHECK(why(row, room + 1) == Contains("cells, which is the limit"));
  }
}

TEST_CASE("progress rises to 1, and throwing from it cancels") {
  const std::string text = csv_of("x,y", 9'000, [](int row) { return join({row, ",1"}); });
  std::vector<double> shares;
  read_table(text, {.on_progress = [&](double share) { shares.push_back(share); }});
  CHECK(shares.size() > 3);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
  CHECK_THROWS_AS(read_table(text, {.on_progress = [](double) { throw std::logic_error("stop"); }}),
                  std::logic_error);
}

}  // namespace netling::data_test
