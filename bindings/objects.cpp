#include "objects.h"

#include <emscripten/heap.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "boundary.h"
#include "common/error.h"
#include "common/limits.h"

namespace netling::bindings {
namespace {

struct Object {
  ArrivingText text;
  std::optional<PictureCollector> pictures;
  std::optional<Dataset> data;
  std::optional<Model> model;
  std::optional<OpenBase> base;
  std::optional<Run> run;
  std::optional<Procedure> procedure;
  std::optional<std::shared_ptr<Writer>> writer;
  std::shared_ptr<RowLearner> learner;
  std::shared_ptr<const StartingPoint> start;
};

std::map<int, Object>& objects() {
  static std::map<int, Object> all;
  return all;
}

Object& object_at(int id) {
  const auto found = objects().find(id);
  if (found == objects().end()) refuse("disposed", {"This was disposed, and cannot be used."});
  return found->second;
}

template <class Value>
Value& held(std::optional<Value>& slot) {
  if (!slot) refuse(code::bad_argument, {"This id belongs to another kind of object."});
  return *slot;
}

val release(int id) {
  objects().erase(id);
  return val::undefined();
}

val usage() {
  val result = val::object();
  result.set("memoryBytes", emscripten_get_heap_size());
  result.set("usedBytes", mallinfo().uordblks);
  result.set("mostThreads", static_cast<int>(limits::threads));
  return result;
}

val start_threads(int threads) {
  if (const auto pool = context_with(threads).pool) pool->start();
  return val::undefined();
}

val file_limit() { return val(static_cast<double>(limits::file_bytes)); }

}  // namespace

val hold(int id, Dataset data) {
  objects()[id].data.emplace(std::move(data));
  return val::undefined();
}

val hold(int id, PictureCollector pictures) {
  objects()[id].pictures.emplace(std::move(pictures));
  return val::undefined();
}

val hold(int id, Model model) {
  objects()[id].model.emplace(std::move(model));
  return val::undefined();
}

val hold(int id, Run run) {
  objects()[id].run.emplace(std::move(run));
  return val::undefined();
}

val hold(int id, std::shared_ptr<Writer> writer) {
  objects()[id].writer = std::move(writer);
  return val::undefined();
}

Writer& writer_at(int id) { return *held(object_at(id).writer); }

val hold(int id, OpenBase base) {
  objects()[id].base.emplace(std::move(base));
  return val::undefined();
}

ArrivingText& text_at(int id) { return objects()[id].text; }

PictureCollector& collector_at(int id) { return held(object_at(id).pictures); }
const Dataset& data_at(int id) { return held(object_at(id).data); }

const OpenBase& base_at(int id) { return held(object_at(id).base); }

Run& run_at(int id) { return held(object_at(id).run); }

Run* run_if_any(int id) {
  std::optional<Run>& run = object_at(id).run;
  return run ? &*run : nullptr;
}

std::optional<Procedure>& procedure_at(int id) { return object_at(id).procedure; }

std::shared_ptr<RowLearner>& learner_at(int id) { return object_at(id).learner; }

std::shared_ptr<const StartingPoint>& start_at(int id) { return objects()[id].start; }

Model& model_at(int id) {
  Object& object = object_at(id);
  return object.run ? object.run->current() : held(object.model);
}

Context context_with(int threads) {
  // A pool is kept for good: starting a thread means loading a worker, which takes 30 ms or so.
  static std::array<std::shared_ptr<ThreadPool>, limits::threads + 1> pools;
  threads = std::min<int>(threads, limits::threads);
  if (threads <= 1) return {};
  std::shared_ptr<ThreadPool>& pool = pools.at(threads);
  if (!pool) pool = std::make_shared<ThreadPool>(threads);
  return {.pool = pool};
}

RunOptions run_options(const Json& options) {
  RunOptions result{.context = context_with(options.value("threads", 1)),
                    .watched = options.value("watched", false),
                    .validation_only = options.value("validationOnly", false)};
  if (options.contains("test")) result.test = data_at(options["test"]);
  if (options.contains("from")) result.from = object_at(options["from"]).start;
  if (options.contains("fold")) {
    result.fold = Fold{options["fold"].at("index"), options["fold"].at("count")};
  }
  return result;
}

EMSCRIPTEN_BINDINGS(objects) {
  expose<release, Lean::changes>("release");
  expose<usage, Lean::reads>("usage");
  expose<start_threads>("startThreads");
  expose<file_limit>("fileLimit");
}

}  // namespace netling::bindings
