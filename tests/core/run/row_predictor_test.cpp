#include "model/row_predictor.h"

#include "run/support.h"

namespace netling::run_tests {
namespace {

TEST_CASE("one row at a time gives the bits of a whole table") {
  Json labels = small_recipe("side");
  labels["target"] = {"side", "rare"};
  labels["columns"].erase("rare");
  labels["layers"][1]["units"] = 2;
  Json embedded = with(small_recipe("band"), {{"embeddings", Json::object()}});
  embedded["columns"]["colour"] = "embedding";
  for (const Json& recipe :
       {with(small_recipe("side"), {{"threshold", 0.3}, {"temperature", 2}}),
        with(small_recipe("amount"), {{"members", 3}, {"derived", {"product"}}}),
        with(labels, {{"members", 2}, {"temperature", 2}}), embedded}) {
    CAPTURE(recipe);
    Model model = finished_run(made_up_table(60), with(recipe, {{"epochs", 1}})).finish();
    RowPredictor predictor(model);
    for (const char* cells : {"1,-50,0.5,red", ",20,,blue", "1e9,0,0,green", "-1,0,1,"}) {
      const Dataset row = read_table(join({"a,b,noise,colour\n", cells, "\n"}));
      const Predictions expected = model.predict(row);
      predictor.row().read(row);
      const Predictions* const answer = predictor.predict();
      REQUIRE(answer != nullptr);
      CHECK(answer->classes == expected.classes);
      CHECK(answer->probabilities == expected.probabilities);
      CHECK(answer->values == expected.values);
    }
    predictor.row().cells().back() = 7;  // no category has this code
    CHECK(predictor.predict() == nullptr);
  }
}

}  // namespace
}  // namespace netling::run_tests
