#pragma once

// What JavaScript refers to by number. It chooses the ids, so it never holds a pointer.

#include <emscripten/val.h>

#include <memory>
#include <optional>
#include <string>

#include "data/dataset.h"
#include "data/pictures/collector.h"
#include "data/reading/row_counter.h"
#include "model/model.h"
#include "model/pretrained.h"
#include "training/procedure.h"
#include "training/run.h"

namespace netling {
class RowLearner;
}  // namespace netling

namespace netling::bindings {

/// A table whose pieces pass twice: to be counted, and then to be kept.
struct ArrivingText {
  RowCounter counter;
  std::string kept;
};

struct Writer;

/// Each takes over an object under `id`, and returns `undefined`.
emscripten::val hold(int id, Dataset data);
emscripten::val hold(int id, PictureCollector pictures);
emscripten::val hold(int id, Model model);
emscripten::val hold(int id, Run run);
emscripten::val hold(int id, std::shared_ptr<Writer> writer);
emscripten::val hold(int id, OpenBase base);

ArrivingText& text_at(int id);
PictureCollector& collector_at(int id);
const Dataset& data_at(int id);
const OpenBase& base_at(int id);
Run& run_at(int id);
/// Null if the id is a model's.
Run* run_if_any(int id);
Writer& writer_at(int id);
/// What is to follow that run, once `beginProcedure` has said.
std::optional<Procedure>& procedure_at(int id);
/// The rows that a run is in the middle of learning.
std::shared_ptr<RowLearner>& learner_at(int id);
std::shared_ptr<const StartingPoint>& start_at(int id);
/// A model, or the one that a run is training.
Model& model_at(int id);

/// A context with this many threads. Everything with the same number shares one pool.
Context context_with(int threads);

/// Reads `{threads, test, from, fold: {index, count}, watched, validationOnly}`, all optional;
/// `test` and `from` are ids.
RunOptions run_options(const Json& options);

/// Refuses any other name than that of a part.
Part part_named(const std::string& name);

}  // namespace netling::bindings
