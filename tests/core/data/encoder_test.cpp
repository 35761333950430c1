#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/data_helpers.h"
#include "data/encoding/feature_rows.h"
#include "network/network.h"

namespace netling::data_test {
namespace {

using doctest::Approx;
using doctest::Contains;
using Inputs = std::vector<float>;

/// Settings that fit on every row, so that the expected numbers follow from the whole table.
std::string on_all_rows(const std::string& more = "") {
  return R"({"target":"y","split":{"validation":0,"test":0})" + more + "}";
}

}  // namespace

TEST_CASE("numbers are standardized as by scikit-learn, and gaps take the median") {
  // StandardScaler().fit([[1], [2], [NaN], [9]]) has mean 4 and scale 3.5590261.
  const Fitted fitted("x,y\n1,0\n2,1\nNA,0\n9,1\n", on_all_rows());
  const Inputs inputs = fitted.encoder.encode(fitted.data).values;
  const Inputs expected{-0.84292723F, -0.56195149F, -0.56195149F, 1.40487872F};
  for (std::size_t row = 0; row < 4; ++row)
    CHECK(inputs[row] == Approx(expected[row]).epsilon(1e-6));
  CHECK(said(fitted.encoder.notes()) == Contains("1 in \"x\""));
  const char* table = "x,y\n1,0\n2,1\n9,1\n";
  CHECK(Fitted(table, on_all_rows(R"(,"columns":{"x":{"encode":"raw","impute":"mean"}})"))
            .encode("x\n700\nNA\n") == Inputs{700, 4});
  CHECK(Fitted(table,
               on_all_rows(R"(,"columns":{"x":{"encode":"raw","impute":-1,"flagMissing":true}})"))
            .encode("x\n7\nNA\n") == Inputs{7, 0, -1, 1});
}

TEST_CASE("categories are one-hot, with or without a base, and two are 0 or 1") {
  const char* table = "land,ok,y\nSpain,yes,0\nFrance,no,1\nGermany,no,0\nSpain,no,1\n";
  const Fitted plain(table, on_all_rows());
  CHECK(plain.input_names() == Json{"land=France", "land=Germany", "land=Spain", "ok=yes"});
  CHECK(plain.encode("land,ok\nGERMANY,Yes\nPeru,maybe\nNA,\n") ==
        Inputs{0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0});
  const Fitted based(table,
                     on_all_rows(R"(,"columns":{"land":{"encode":"oneHot","base":"france"}})"));
  CHECK(based.encode("land,ok\nFrance,no\nGermany,no\nPeru,no\n") ==
        Inputs{0, 0, 0, 1, 0, 0, 0, 1, 0});
}

TEST_CASE("rare categories share an input, and common gaps get one") {
  const Fitted fitted(csv_of("c,y", 120,
                             [](int row) {
                               return join({row < 5        ? join({"rare", row})
                                            : row < 15     ? ""
                                            : row % 2 == 0 ? "a"
                                                           : "b",
                                            ",", row % 3});
                             }),
                      on_all_rows());
  CHECK(fitted.input_names() == Json{"c=a", "c=b", "c other", "c missing"});
  CHECK(fitted.encode("c\nrare1\nnew\nNA\n") == Inputs{0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1});
}

TEST_CASE("held-out rows have no say in the encoder") {
  const auto table = [](const std::vector<Row>& changed) {
    return csv_of("x,c,y", 100, [&](int row) {
      if (std::ranges::count(changed, row) > 0)
        return join({row % 2 == 0 ? "" : "5000", ",new,", 90.5 + row});
      return join({noise(row), row % 2 == 0 ? ",a," : ",b,", noise(row, 1)});
    });
  };
  const Fitted first(table({}), R"({"target":"y"})");
  const Fitted second(table(first.problem.split().test), R"({"target":"y"})");
  CHECK(second.encoder.to_json() == first.encoder.to_json());
}

TEST_CASE("one wild value does not ruin a column or a target, and a long tail is kept") {
  const auto table = [](const char* first) {
    return csv_of("x,y", 200, [&](int row) {
      return row == 0 ? first : join({noise(row), ",", noise(row, 1)});
    });
  };
  const Fitted clean(table("0.5,0.5"), on_all_rows());
  for (const char* wild : {"9999,1e30", "-9999,-1e38"}) {
    const Fitted fitted(table(wild), on_all_rows());
    // One row in 200 at the edge instead of the middle moves a scaled value by about 0.01.
    CHECK(std::abs(fitted.encode("x\n0.9\n")[0] - clean.encode("x\n0.9\n")[0]) < 0.03);
    const Encoded encoded = fitted.encoder.encode_with_answers(fitted.data);
    CHECK(std::abs(encoded.values[0]) < 2);
    CHECK(std::abs(encoded.targets[0]) < 2);
    CHECK(std::abs(encoded.actual[0]) >= 1e30);
    CHECK(said(fitted.encoder.notes()) == Contains("9999\" (line 2)"));
  }
  CHECK(clean.encode("x\n2\n")[0] > 4);
  CHECK(clean.encode("x\n1e9\n")[0] < 2);
  CHECK(Fitted(table("0.5,0.5"), on_all_rows(R"(,"columns":{"x":{"clip":false}})"))
            .encode("x\n1e9\n")[0] > 1e9);

  const Fitted tails(csv_of("long,sparse,y", 500,
                            [](int row) {
                              return join({std::exp(8 * noise(row)), ",",
                                           row % 60 == 0 ? row * 100 : 0, ",", row % 2});
                            }),
                     on_all_rows());
  CHECK(tails.encoder.notes().empty());
}

TEST_CASE("a stated range clips inputs and targets to its ends") {
  const Fitted fitted("x,y\n1,5\n2,6.5\n9,90\n",
                      on_all_rows(R"(,"scaleTarget":false,"clipTarget":[0,10],
                        "columns":{"x":{"encode":"raw","clip":[0,4]}})"));
  CHECK(fitted.encode("x\n-1\n0.5\n7\n") == Inputs{0, 0.5, 4});
  CHECK(fitted.encoder.encode_with_answers(fitted.data).targets == Inputs{5, 6.5, 10});
}

TEST_CASE("a code such as 9999 is wild however often it comes") {
  for (const char* code : {"9999", "-999", "9999.9"}) {
    const Fitted fitted(
        csv_of("x,y", 200,
               [&](int row) {
                 return join({row % 4 == 0 ? code : join({noise(row)}), ",", row % 3});
               }),
        on_all_rows());
    CHECK(fitted.encode("x\n0.9\n")[0] - fitted.encode("x\n0.1\n")[0] > 2);
    CHECK(said(fitted.encoder.notes()) == Contains("and 49 more"));
  }
}

TEST_CASE("a cluster of far targets is to be predicted, and a slip beyond it is still wild") {
  const std::string text = csv_of("x,y", 1000, [](int row) {
    return join({noise(row), ",", noise(row, 1) + (row == 1 ? 1e9 : row % 100 == 0 ? 1000 : 0)});
  });
  CHECK(said(Fitted(text, on_all_rows()).encoder.notes()) == Contains("(line 3) in \"y\""));
}

TEST_CASE("values near the end of float32 stay finite") {
  const Fitted fitted(
      "a,b,y\n3e38,1e60,3e38\n-3e38,2,-3e38\n1,3,1.5\n",
      on_all_rows(R"(,"columns":{"b":"raw"},"derived":["squares","product","sines"])"));
  const Encoded encoded = fitted.encoder.encode_with_answers(fitted.data);
  CHECK(std::ranges::all_of(encoded.values, [](float value) { return std::isfinite(value); }));
  CHECK(fitted.encoder.unscale(0, encoded.targets[0]) == Approx(3e38));
}

TEST_CASE("numbers whose squares are too small for a float64 are standardized all the same") {
  for (const char* size : {"e-170", "e-300", "e-310"}) {
    const std::string table = join({"x,y\n1", size, ",0\n3", size, ",1\n"});
    const Encoder stored = Encoder::from_json(Fitted(table, on_all_rows()).encoder.to_json());
    CHECK(stored.encode(read_table(table)).values == Inputs{-1, 1});
  }
}

TEST_CASE("several targets are scaled and come back in their own units") {
  const char* table = "x,p,q\n1,10,0.1\n2,30,0.3\n3,,5\n";
  const Fitted fitted(table, R"({"target":["p","q"]})");
  const Encoded encoded = fitted.encoder.encode_with_answers(fitted.data);
  CHECK(encoded.answered == std::vector<Row>{0, 1});
  CHECK(Inputs(encoded.targets.begin(), encoded.targets.begin() + 4) == Inputs{-1, -1, 1, 1});
  CHECK(fitted.encoder.unscale(0, 2) == Approx(40));
  CHECK(fitted.encoder.unscale(1, 2) == Approx(0.4));
  CHECK(Fitted(table, R"({"target":["p","q"],"scaleTarget":false})").encoder.unscale(0, 2) == 2);
}

TEST_CASE("dates become days, with the cycles that they cover") {
  const Fitted fitted(
      csv_of("d,y", 336,
             [](int row) {
               return join({2020 + row % 3, "-", 1 + row / 28, "-", 1 + row % 28, ",", row % 2});
             }),
      on_all_rows());
  CHECK(fitted.input_names() == Json{"d", "d sin year", "d cos year", "d sin week", "d cos week"});
  const Inputs two = fitted.encode("d\n2021-03-01\n8 March 2021\n");
  CHECK(two[5] > two[0]);
  CHECK(two[8] == two[3]);
  CHECK(two[9] == two[4]);
  CHECK(fitted.encode(R"([{"d":18687}])") == fitted.encode(R"([{"d":"2021-03-01"}])"));
  // A workbook arrives as lists, and its 44256 is that same day.
  CHECK(refusal([&] { (void)fitted.encode(R"([["d"],[44256]])"); }) == Contains("must hold dates"));
}

TEST_CASE("derived inputs follow their columns, also on a grid and in chosen rows") {
  const Fitted fitted("a,b,c,y\n2,3,u,0\n5,7,v,1\n",
                      on_all_rows(R"(,"columns":{"a":"raw","b":"raw"},
    "derived":["squares","product",{"type":"sine","of":["a"]}])"));
  CHECK(fitted.input_names() == Json{"a", "b", "c=v", "a²", "b²", "a·b", "sin(a)"});
  CHECK(fitted.encode("a,b,c\n2,3,u\n") == Inputs{2, 3, 0, 4, 9, 6, std::sin(2.0F)});
  const FeatureRows rows = FeatureSource(fitted.encoder, fitted.data).table(std::vector<Row>{1, 0});
  CHECK(rows.encode(fitted.encoder).values == fitted.encode("a,b,c\n5,7,v\n2,3,u\n"));
  CHECK(fitted.encoder
            .encode_grid(Json::parse(R"({"size":2,"held":{"c":"V"},
          "x":{"column":"a","min":0,"max":1},"y":{"column":"b","min":4,"max":6}})"))
            .values == fitted.encode("a,b,c\n0,4,v\n1,4,v\n0,6,v\n1,6,v\n"));

  const Fitted hidden("a,y\n1,0\n3,1\n", on_all_rows(R"(,"columns":{"a":"ignore"},
    "derived":[{"type":"square","of":["a"]}])"));
  CHECK(hidden.encode("a\n5\n") == Inputs{9});
}

TEST_CASE("a stored encoder with any one value damaged is refused or still safe to use") {
  const Fitted fitted("a,c,y\n2,u,0\n5,v,1\n", on_all_rows(R"(,"derived":["squares"])"));
  const Json stored = fitted.encoder.to_json();
  const Json leaves = stored.flatten();
  int refused = 0;
  for (const auto& leaf : leaves.items()) {
    for (const Json& damage : {Json(), Json(-7), Json(1e300), Json("x"), Json(3)}) {
      Json damaged = stored;
      damaged[Json::json_pointer(leaf.key())] = damage;
      try {
        const Encoder encoder = Encoder::from_json(damaged);
        if (encoder.columns() != fitted.encoder.columns()) continue;
        CHECK(std::ssize(encoder.encode(fitted.data).values) == 2 * encoder.shape().size());
      } catch (const Error& error) {
        CHECK(std::string_view(error.code()) == code::bad_model);
        ++refused;
      }
    }
  }
  CHECK(refused > 3 * std::ssize(leaves));
}

TEST_CASE("the one-hot inputs of a large table are packed, and reach a network as they were") {
  const auto line = [](int row) {
    return join({"k", row % 250, ",", noise(row), ",", row % 7 == 0 ? "" : join({"m", row % 5}),
                 ",", row % 3 == 0 ? "yes" : "no", ",", row % 2});
  };
  const Fitted fitted(csv_of("kind,size,make,flag,y", 4500, line),
                      on_all_rows(R"(,"derived":["squares"],"columns":{"kind":{"base":"k3"}})"));
  const Encoded all = fitted.encoder.encode(fitted.data);
  CHECK(all.widths == std::vector{249, 1, 6, 1, 1});
  CHECK(all.values.size() == 4500 * 5);

  // The same first rows alone are too few to be packed.
  const Encoded few = fitted.encoder.encode(read_table(csv_of("kind,size,make,flag,y", 30, line)));
  CHECK(few.widths.empty());
  Network network(all.shape,
                  Json::parse(R"({"seed": 1, "loss": "squaredError", "layers": [{"type": "dense",
    "units": 1, "activation": "linear", "combine": "weightedSum", "init": "heUniform"}]})"));
  std::vector<Row> rows(30);
  std::iota(rows.begin(), rows.end(), 0);
  Inputs packed(30);
  Inputs plain(30);
  network.predict(all.examples(), rows, packed);
  network.predict(few.examples(), rows, plain);
  CHECK(packed == plain);
}

}  // namespace netling::data_test
