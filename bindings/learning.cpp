// Going on from a model, and learning from a stream of rows.

#include <memory>

#include "boundary.h"
#include "objects.h"
#include "training/from/starting_point.h"
#include "training/learning.h"

namespace netling::bindings {
namespace {

val hold_starting_point(int id, const val& file) {
  start_at(id) = starting_point(Model::load(FileBytes(file).view()));
  return val::undefined();
}

val begin_learning(int run, int data) {
  learner_at(run) = std::make_shared<RowLearner>(run_at(run).training(), data_at(data));
  return val::undefined();
}

val learn_some(int run, double seconds) {
  // It is held again only while rows are left, so that a refusal lets go of them too.
  std::shared_ptr<RowLearner> learner = std::move(learner_at(run));
  if (!learner) refuse(code::bad_argument, {"This run has no rows to learn."});
  if (!learner->advance(run_at(run).training(), seconds)) return to_array(learner->losses());
  learner_at(run) = std::move(learner);
  return val::undefined();
}

}  // namespace

EMSCRIPTEN_BINDINGS(learning) {
  expose<hold_starting_point>("holdStartingPoint");
  expose<begin_learning>("beginLearning");
  expose<learn_some>("learnSome");
}

}  // namespace netling::bindings
