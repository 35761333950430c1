#include <doctest/doctest.h>

#include <memory>
#include <string>

#include "model/model_file.h"
#include "network/neurons.h"
#include "support.h"

namespace netling::run_tests {
namespace {

/// `liked` follows from one word of `review`, and from nothing else.
Dataset made_up_reviews() {
  Random random(1);
  std::string csv = "a,b,shop,review,liked\n";
  for (int row = 0; row < 160; ++row) {
    const bool liked = random.below(2) == 0;
    csv += join({random.uniform(), ",", random.uniform(), ",s", random.below(8), ",the w",
                 random.below(20), liked ? " was superb w" : " was awful w", random.below(20),
                 liked ? ",yes\n" : ",no\n"});
  }
  return read_table(csv);
}

Json review_recipe() {
  return R"({"target": "liked", "columns": {"shop": "embedding"}, "embedColumns": true,
    "layers": [{"type": "dense", "units": 4, "activation": "tanh"},
               {"type": "dense", "units": 1, "activation": "sigmoid"}],
    "optimizer": {"type": "adam", "learningRate": 0.03}, "batchSize": 16, "epochs": 8,
    "members": 2, "averaging": 0.9})"_recipe;
}

TEST_CASE("a model of text answers, explains and edits as any other") {
  Run run = finished_run(made_up_reviews(), review_recipe());
  CHECK(run.scores(Part::test)["accuracy"] == 1);
  CHECK(run.importance()[0]["column"] == "review");
  CHECK(run.trace({}, false)["inputs"][0].size() == 4 + 8 + 8);

  Model model = Model::load(run.model().save());
  const Dataset rows = read_table("a,b,shop,review\n0,0,s1,SUPERB!\n0,0,new,so awful\n0,0,,\n");
  const Predictions answers = model.predict(rows);
  CHECK(answers.probabilities == run.current().predict(rows).probabilities);
  CHECK(answers.classes[0] == 1);
  CHECK(answers.classes[1] == 0);
  const Surface surface = model.surface(R"({"x": {"column": "a", "min": 0, "max": 1},
    "y": {"column": "b", "min": 0, "max": 1}, "size": 2,
    "held": {"shop": "s1", "review": "SUPERB!"}})"_recipe);
  CHECK(surface.values[1] == answers.probabilities[1]);

  CHECK(model.signature()["embeddingNames"][8] == "review embedding 1");
  model.set_weight("x1", "h1.1", 2);
  CHECK(Neurons(model.network()).weight("x1", "h1.1") == 2);
}

TEST_CASE("a run on text gives the same bits when resumed, and on any number of threads") {
  const Dataset data = made_up_reviews();
  Run whole = finished_run(data, review_recipe());
  RunOptions options;
  options.context.pool = std::make_shared<ThreadPool>(3);
  Run begun(data, whole.recipe(), options);
  begun.advance(10);
  Run resumed = Run::resume(data, begun.checkpoint(), Json::object(), options);
  resumed.advance();
  CHECK(weights_of(resumed) == weights_of(whole));
}

TEST_CASE("a model file cannot ask for embeddings that it does not hold") {
  ModelFile file = Run(made_up_reviews(), review_recipe()).model().to_file();
  file.parts["encoder"]["columns"][3]["width"] = 256;
  CHECK(refusal([&] {
          Model::load(write_model_file(file));
        }).starts_with("bad-model: The model file is corrupt: it lacks"));
}

}  // namespace
}  // namespace netling::run_tests
