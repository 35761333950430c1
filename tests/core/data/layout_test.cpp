#include "data/data_helpers.h"

namespace netling::data_test {
namespace {

using doctest::Contains;

/// The columns' names and the number of rows, as `a|b|3`.
std::string layout_of(const std::string& text, const ReadOptions& options = {}) {
  const Dataset data = read_table(text, options);
  std::string all;
  for (const Json& column : Json(describe(data)["columns"])) {
    all += column["name"].get<std::string>() + "|";
  }
  return join({all, data.rows()});
}

}  // namespace

TEST_CASE("the header and the quotes decide the separator, whatever the cells hold") {
  CHECK(layout_of("id,trace,y\n1,\"1 2 3 4 5 6 7 8\",a\n2,\"2 3 4 5 6 7 8 9\",b\n") ==
        "id|trace|y|2");
  CHECK(layout_of("id,trace,y\n1,1 2 3 4 5 6 7 8,a\n2,2 3 4 5 6 7 8 9,b\n") == "id|trace|y|2");
  CHECK(layout_of("id,picks\n1,1;2;3;4;5\n2,5;4;3;2;1\n") == "id|picks|2");
  CHECK(layout_of("id\tpicks\nAnn\t1,2,3,4,5\nBo\t5,4,3,2,1\n") == "id|picks|2");
  CHECK(layout_of("x,y\n[1, 2.5],a\n[3, 4],b\n") == "x[0]|x[1]|y|2");
  CHECK(layout_of("unit,geo\t2019 \t2018\nPC,AT\t1.5 \t2 p\nPC,BE\t2.5 \t3\n") ==
        "unit,geo|2019|2018|2");
  CHECK(layout_of("Lee, Ann\t5\nLi, Bo\t6\n") == "column1|column2|2");
  CHECK(layout_of("name,trace\nAnn,1;2;3;4\nBo,4;3;2;1\n") == "name|trace|2");
  CHECK(layout_of("Picks\nid,picks\n1,1|2|3|4\n2,4|3|2|1\n") == "id|picks|2");
  CHECK(layout_of("1,\"1;2;3;4;5\"\n2,\"5;4;3;2;1\"\n") == "column1|column2|2");
  CHECK(layout_of("1,\"1 2 3 4 5 6 7 8 9\"\n2,\"5 4 3 2 1 6 7 8 9\"\n") == "column1|column2|2");
}

TEST_CASE("one column stays one, whatever its cells hold") {
  CHECK(layout_of("address\n12 Main St\n5 High Rd\n7 Low Way\n") == "address|3");
  CHECK(layout_of("weight\n12 kg\n13 kg\n15 kg\n") == "weight|3");
  CHECK(layout_of("comment\nGood, thanks\nfine\nno, sorry\nbad\n") == "comment|4");
  CHECK(layout_of("Full name\nAnn Lee\nBo Li\n") == "Full name|2");
  CHECK(layout_of("Weight in kg\n12.5\n13\n") == "Weight in kg|2");
  CHECK(layout_of("Sales of the year\nsales\n5\n6\n7\n8\n") == "sales|4");
  CHECK(layout_of("count\n-----\n5\n6\n7\n(3 rows)\n") == "count|3");
  CHECK(layout_of("5\n6\n7\n") == "column1|3");
}

TEST_CASE("a quote with only a space after it on the first line is a stray one") {
  CHECK(layout_of("\" \n1\n2\n").ends_with("|2"));
}

TEST_CASE("a stray quote swallows no rows, and a quoted cell keeps its lines") {
  for (const std::string gap : {"\t", ",", ";"}) {
    CAPTURE(gap);
    const auto row = [&](const char* first, const char* second) {
      return first + gap + second + "\n";
    };
    const std::string start = row("title", "pages") + row("\"Best of", "10") + row("Plain", "20");
    const Dataset data = read_table(start + row("Pipe 12\"", "40") + row("Last", "50"));
    CHECK(data.rows() == 4);
    CHECK(all_rows(data)[0]["title"] == "\"Best of");
    CHECK(said(data.notes()) == Contains("stray quote as text at line 2"));
    CHECK(layout_of(start) == "title|pages|2");
    CHECK(layout_of(row("n", "place") + row("1", "Rome") + row("2", "\"") + row("3", "\"")) ==
          "n|place|3");
    CHECK(layout_of(row("n", "place") + row("1", "\"Main St") + row("Springfield", " IL\"") +
                    row("2", "Rome") + row("3", "Oslo")) ==
          (gap == "\t" ? "n|place|4" : "n|place|3"));
  }
  CHECK(layout_of("a\t\"b\nc\"\td\n1\t2\t3\n") == "a|b c|d|1");
  CHECK(layout_of("n,a,b\n1,\"x\ny\",\"z\n2, w\"\n2,u,v\n") == "n|a|b|2");
  CHECK(layout_of("who,said\nAnn,\"one\ntwo, three\"\nBo,four\n") == "who|said|2");
}

TEST_CASE("a header of several rows names the columns together") {
  const std::string answers = "101,Yes,1,2,F\n102,No,2,1,M\n103,No,2,1,F\n104,Yes,1,2,M\n";
  CHECK(layout_of("ID,Cook?,Rank,,Sex\n,Response,Tea,Lunch,Response\n" + answers) ==
        "ID|Cook?|Rank - Tea|Rank - Lunch|Sex|4");
  CHECK(layout_of("ID,Sex,Pets,\n,Response,Cat,Dog\n1,F,Cat,\n2,M,,Dog\n3,F,Cat,Dog\n4,M,Cat,\n") ==
        "ID|Sex|Pets - Cat|Pets - Dog|4");
  CHECK(layout_of("Id,Q1,Q2,Q3,Q4\nYour id,Cook?,Tea,Lunch,Sex\n"
                  R"("{""ImportId"":""a""}","{""ImportId"":""b""}",c,d,e)"
                  "\n" +
                  answers) == "Id|Q1|Q2|Q3|Q4|4");
  const auto replies = [](int row) {
    return join({"R", row, row % 2 == 0 ? ",Yes" : ",No", ",red,Good"});
  };
  CHECK(layout_of(csv_of("Id,Q1,Q2,Q3\nYour id,Cook?,Colour?,Mood", 12, replies)) ==
        "Id|Q1|Q2|Q3|12");
  CHECK(layout_of(csv_of("Who,Rate,,Mood\nResponse,A,B,Response", 12, replies)) ==
        "Who|Rate - A|Rate - B|Mood|12");
  const std::string numbers = "Oslo,1,2,3\nRome,4,5,6\nBern,7,8,9\nGraz,1,5,9\n";
  CHECK(layout_of(",price,price,sold\n,mean,max,sum\ncity,,,\n" + numbers) ==
        "city|price - mean|price - max|sold|4");
  CHECK(layout_of("a,x,x,x\nb,p,p,q\nc,u,v,u\ncity,,,\n" + numbers) ==
        "city|x - p - u|x - p - v|x - q|4");
  CHECK(layout_of("Price,Open,High,Low\nTicker,AB,AB,AB\ncity,,,\n" + numbers) ==
        "city|Open|High|Low|4");
  CHECK(layout_of(",Sales,,Cost\ncity,2019,2020,2019\n" + numbers) ==
        "city|Sales - 2019|Sales - 2020|Cost|4");
  CHECK(layout_of("city,a,b,c\n,kg,m,s\n,float,float,int\n" + numbers) == "city|a|b|c|4");
  CHECK(layout_of("Report,,March,\ncity,a,b,c\n" + numbers) == "city|a|b|c|4");
  CHECK(layout_of("Report,Report,Report,Report\ncity,a,b,c\n" + numbers) == "city|a|b|c|4");
  CHECK(layout_of("city,a,b,c\n,,kg,\n" + numbers) == "city|a|b|c|4");
  CHECK(layout_of("a,b\n,unknown\n2,0\n1,0\n") == "a|b|3");
}

TEST_CASE("years, dates and scales can be a header") {
  const std::string rows = "Aland,1.5,1.6,1.7\nBland,2.5,2.6,2.7\n";
  CHECK(layout_of("Land,2000,2005,2010\n" + rows) == "Land|2000|2005|2010|2");
  CHECK(layout_of("Land,2021,2011,1990\n" + rows) == "Land|2021|2011|1990|2");
  CHECK(layout_of("Births,,,\n\nLand,2000,2005,2010\n" + rows) == "Land|2000|2005|2010|2");
  CHECK(layout_of("Land,2020-01,2020-02,2020-03\n" + rows) == "Land|2020-01|2020-02|2020-03|2");
  CHECK(layout_of("Land,2020\nPeru,5\nChad,7\n") == "Land|2020|2");
  CHECK(layout_of("Ann,2000\nBo,3500\nCy,4100\n") == "column1|column2|3");
  CHECK(layout_of("2020-01-01,5\n2020-01-02,6\n2020-01-03,7\n") == "column1|column2|3");
  const auto spectrum = [](int row) {
    std::string line = join({noise(row)});
    for (int column = 1; column < 8; ++column) line += join({",", noise(row, column)});
    return line;
  };
  CHECK(layout_of(csv_of("400,410,420,430,440,450,460,470", 12, spectrum)).starts_with("400|410|"));
}

TEST_CASE("titles, totals and footers are no rows") {
  const std::string head = "city,a,b\n";
  const std::string north = "Oslo,1,10\nBergen,2,25\n";
  const std::string south = "Rome,4,30\nBari,8,45\n";
  const std::string plain = head + north + south;
  for (const std::string& text : std::vector<std::string>{
           head + "North,,\n" + north + "South,,\n" + south,
           "Table 1,,\n" + head + north + ",,\nTable 2,,\n" + head + south,
           head + north + "Subtotal,3,35\n" + south + "Subtotal,12,75\nGrand total,15,110\n",
           head + north + "Total,3,35\n\n" + south + "Total,12,75\n",
           "```csv\n" + plain + "```\n",
           head + north + "Cities of the south,,\n" + south,
           plain + "Total for Europe,15,110\n",
           plain + "All,15,110\n",
           plain + ",15,110\n",
           plain + "Total,15,110\nAverage,3.75,27.5\n",
           plain + "Source: the census,,\n* estimated,,\n",
           plain + ",,\nSource:,the census,\nFigures are rounded,,\n",
           plain + "\nSource: offices in Oslo, Rome, Bern, Graz, 2020\n1. Rounded, in part, to "
                   "tens, twice\n",
           plain + "Total,15,110\n\nNote: made up,,\n",
           std::string("city | a | b\n-----+---+---\nOslo | 1 | 10\nBergen | 2 | 25\n") +
               "Rome | 4 | 30\nBari | 8 | 45\n(4 rows)\n",
           "|city|a|b|\n|:---|---|--:|\n|Oslo|1|10|\n|Bergen|2|25|\n|Rome|4|30|\n|Bari|8|45|\n",
           "city a b\nOslo 1 10\nBergen 2 25\nRome 4 30\nBari 8 45\n\n[4 rows x 3 columns]\n",
       }) {
    CAPTURE(text);
    CHECK(rows_in(text) == rows_in(plain));
  }
  CHECK(layout_of("city,n\nNorth\nOslo,1\nBergen,2\nSouth\nRome,3\nBari,5\n") == "city|n|4");
  CHECK(layout_of(plain + "Made by offices in Oslo, Rome, Bern, and Graz\n") == "city|a|b|4");
  CHECK(layout_of("year,n\n2001,5\n2002,6\n2003,7\n(3 rows)\n") == "year|n|3");
  CHECK(layout_of("year,n\n2001,5\n2002,6\n2003,7\nSource: the census,\n") == "year|n|3");
}

TEST_CASE("rows that only look like titles or totals stay") {
  const std::string plain = "city,a,b\nOslo,1,10\nBergen,2,25\nRome,4,30\nBari,8,45\n";
  for (const char* row : {"Total Recall,7,113", "Oslo,,", "Average,9,9", "Aruba,,", "Graz,15,7",
                          "#1 Town,3,4", "(none),3,", ",,5"}) {
    CAPTURE(row);
    CHECK(layout_of(plain + row + "\n") == "city|a|b|5");
  }
  CHECK(refusal([&] { read_table(plain + "(none),1,2,3\n"); }) == Contains("Line 6 has 4 cells"));
  CHECK(layout_of("sex,n\nF,1\nM,2\nTotal,3\nF,4\nM,5\nTotal,9\n") == "sex|n|6");
  CHECK(layout_of("name,n\nAnn,1\nBo,\nCy,3\nDi,\n") == "name|n|4");
}

TEST_CASE("ARFF is read, with its quotes, its nominal numbers and its sparse rows") {
  const std::string head =
      "% made up\n@RELATION demo\n\n@attribute 'leaf size' REAL\n"
      "@attribute kind {'a, b',c}\n@ATTRIBUTE grade{1,2}\n@data\n";
  const Json rows = Json::parse(R"([{"leaf size":1.5,"kind":"c","grade":"2"},
    {"leaf size":0,"kind":"a, b","grade":"1"},{"leaf size":null,"kind":"c","grade":"1"}])");
  CHECK(rows_in(head + "1.5, c, 2\n% a remark\n0,'a, b',1,{3}\r\n?,c,1") == rows);
  CHECK(rows_in(head + "{0 1.5, 1 c, 2 2}\n{}\n{0 ?,1 c}\n") == rows);
  CHECK(refusal([&] { read_table(head + "1,c\n"); }) == Contains("Line 8 of the ARFF file"));
  CHECK(refusal([&] { read_table(head + "{7 1}\n"); }) == Contains("indexes"));
}

TEST_CASE("a scored file keeps every row, in any order") {
  const std::vector<std::string> odd{",unknown,", "kg,cm,x", "Total,,", "2000,2005,c",  "1,2,Total",
                                     "0,1,",      "7",       "3,4,x",   "Note: late,,", "9,,y"};
  const auto line = [](int row) {
    return join({noise(row), ",", noise(row, 1), ",", "xy"[row % 2] == 'x' ? "x," : "y,", row % 3});
  };
  const std::string training =
      csv_of("a,b,c,y", 30, [&](int row) { return row == 0 ? ",,x,1" : line(row); });
  for (const bool is_named : {true, false}) {
    const Fitted fitted(is_named ? training : training.substr(8),
                        is_named ? R"({"target":"y","split":{"test":0,"validation":0}})"
                                 : R"({"target":"column4","split":{"test":0,"validation":0}})");
    const auto inputs_of = [&](const std::string& rows) {
      const Dataset data = read_table((is_named ? "a,b,c\n" : "") + rows + "5,6,x\n",
                                      {.model_columns = fitted.encoder.columns()});
      std::vector<float> inputs = fitted.encoder.encode(data).values;
      inputs.resize(inputs.size() / data.rows() * (data.rows() - 1));
      return inputs;
    };
    for (int seed = 0; seed < 60; ++seed) {
      Random random(seed);
      std::string rows;
      std::vector<float> alone;
      for (std::uint32_t left = 1 + random.below(5); left > 0; --left) {
        const std::string row = odd[random.below(odd.size())] + "\n";
        rows += row;
        const std::vector<float> one = inputs_of(row);
        REQUIRE_MESSAGE(!one.empty(), row);
        alone.insert(alone.end(), one.begin(), one.end());
      }
      CAPTURE(rows);
      CHECK(inputs_of(rows) == alone);
    }
  }
}

TEST_CASE("a model's columns find the header of a scored file") {
  const auto scored = [](const std::string& text, std::vector<std::string> columns) {
    return layout_of(text, {.model_columns = std::move(columns)});
  };
  CHECK(scored("Title\na,b\n1,2\n3,4\nTotal,6\n(3 rows)\n", {"b"}) == "a|b|3");
  CHECK(scored("red,blue\nred,blue \nred,x\n", {"Red", "blue"}).starts_with("red|blue|"));
  const std::string levels = "Price,a,b\nTicker,AB,AB\nday,,\nMon,1,2\nTue,3,4\nWed,5,6\nThu,7,8\n";
  CHECK(scored(levels, {"a", "b"}) == "Price|a|b|6");
  CHECK(scored(levels, {"day", "b"}) == "day|a|b|4");
  CHECK(scored("17,40\n1,2\n", {"17", "40"}) == "17|40|1");
  CHECK(scored("full name\nAnn Lee\nBo Li\n", {"full name"}) == "full name|2");
  CHECK(scored("ID,Rank,\n,Tea,Lunch\n1,1,2\n2,2,1\n3,1,2\n", {"Rank - Tea"}) ==
        "ID|Rank - Tea|Rank - Lunch|3");
}

}  // namespace netling::data_test
