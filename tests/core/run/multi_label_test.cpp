#include "netling.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

/// For the made-up table, whose `side` and `rare` are each yes or no.
Json labels_recipe(const Json& changes = Json::object()) {
  Json recipe = small_recipe("side");
  recipe["target"] = {"side", "rare"};
  recipe["columns"].erase("rare");
  recipe["layers"][1]["units"] = 2;
  return with(recipe, changes);
}

std::string task_of(const char* csv, const char* stated = "{}") {
  return plan(read_table(csv), with(Json::parse(stated), {{"target", {"p", "q"}}}))["task"];
}

TEST_CASE("several targets that are each a yes or a no are several labels") {
  const char* bits = "x,p,q\n1,0,1\n2,1,1\n3,1,0\n";
  CHECK(task_of(bits) == "multiLabel");
  CHECK(task_of("x,p,q\n1,TRUE,n\n2,false,Y\n3,true,\n") == "multiLabel");
  CHECK(task_of(bits, R"({"layers":[{"type":"dense","units":2,"activation":"sigmoid"}]})") ==
        "multiLabel");
  CHECK(task_of("x,p,q\n1,0,1\n2,1,2\n3,1,1\n") == "regression");
  for (const char* stated :
       {R"({"task":"regression"})", R"({"loss":"huber"})", R"({"scaleTarget":true})",
        R"({"layers":[{"type":"dense","units":2}]})"}) {
    CAPTURE(stated);
    CHECK(task_of(bits, stated) == "regression");
  }
}

TEST_CASE("several labels refuse what cannot be one") {
  const auto refused = [](const char* csv, const char* stated) {
    return refusal([&] { task_of(csv, stated); });
  };
  CHECK(
      refused("x,p,q\n1,0,1\n2,1,maybe\n", R"({"task":"multiLabel"})").find("\"maybe\" (line 3)") !=
      std::string::npos);
  CHECK(refused("x,p,q\n1,1,1\n2,1,\n3,,1\n", "{}").find("write 0") != std::string::npos);
  const char* bits = "x,p,q\n1,0,1\n2,1,1\n3,1,0\n";
  CHECK(refused(bits, R"({"threshold":{"r":0.2}})").starts_with("bad-recipe: threshold.r"));
  CHECK(refused(bits, R"({"classWeights":"balanced"})").starts_with("bad-recipe: classWeights"));
  CHECK(refused(bits, R"({"task":"multiLabel","layers":[{"type":"dense","units":3}]})")
            .starts_with("bad-recipe: layers[0].units"));
}

TEST_CASE("a rare label gets a threshold of its own, which files and refits keep") {
  const Dataset data = made_up_table(400);
  Model model = train(data, labels_recipe());
  const Json report = model.report();
  CHECK(report["headline"] == "f1");
  CHECK(report["test"]["classes"][0]["f1"] > 0.85);
  CHECK(report["test"]["f1"] > report["test"]["baseline"]["f1"]);
  CHECK(report["thresholds"]["side"] == 0.5);
  const float own = report["thresholds"]["rare"];
  CHECK(own != 0.5);
  CHECK(has_note(report, "threshold of its best F1"));

  const Predictions answers = Model::load(model.save()).predict(data);
  CHECK(answers.probabilities == model.predict(data).probabilities);
  for (std::size_t at = 0; at < answers.values.size(); ++at) {
    REQUIRE((answers.values[at] == 1) == (answers.probabilities[at] >= (at % 2 == 0 ? 0.5F : own)));
  }
  CHECK(model.score(data).csv.starts_with(
      "a,b,noise,colour,side,rare,band,amount,prediction_side,prediction_rare,probability_side,"
      "probability_rare\n"));
  CHECK(model.summary().find("Label (test)") != std::string::npos);
  CHECK(train(data, labels_recipe(), {.refit = true}).recipe()["threshold"] ==
        report["thresholds"]);
}

TEST_CASE("a temperature softens each label by itself, and the loss is of those probabilities") {
  const Dataset data = made_up_table();
  Run plain = finished_run(data, labels_recipe({{"members", 2}}));
  Run softened = finished_run(data, labels_recipe({{"members", 2}, {"temperature", 2}}));
  const Outcomes before = plain.outcomes(Part::test);
  const Outcomes after = softened.outcomes(Part::test);
  double loss = 0;
  for (std::size_t at = 0; at < after.values.size(); ++at) {
    const double yes = std::sqrt(before.predicted.probabilities[at]);
    const double wanted = yes / (yes + std::sqrt(1 - before.predicted.probabilities[at]));
    // Float32 keeps few digits of 1 − p.
    CHECK(after.predicted.probabilities[at] == doctest::Approx(wanted).epsilon(1e-4));
    loss -= std::log(after.values[at] == 1 ? wanted : 1 - wanted);
  }
  CHECK(after.loss == doctest::Approx(loss / after.values.size()).epsilon(1e-4));
  CHECK(plain.curves(Part::test, "rare")["truePositives"].back() ==
        plain.scores(Part::test)["classes"][1]["support"]);
  CHECK(plain.importance()[0]["column"] == "a");
}

}  // namespace
}  // namespace netling::run_tests
