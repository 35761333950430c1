// What a model answers. The id may also be a run's, for the model that it is training.

#include "model/model.h"

#include <optional>
#include <string>

#include "boundary.h"
#include "common/error.h"
#include "data/spellings.h"
#include "network/convolutions.h"
#include "network/neurons.h"
#include "objects.h"
#include "training/handover.h"

namespace netling::bindings {
namespace {

val hold_model(int id, const val& file, int threads) {
  return hold(id, Model::load(FileBytes(file).view(), context_with(threads)));
}

val recipe_of(int id) { return to_js(model_at(id).recipe()); }
val signature_of(int id) { return to_js(model_at(id).signature()); }
val report_of(int id) { return to_js(model_at(id).report()); }
val summary_of(int id) { return val(model_at(id).summary()); }
val save_model(int id) { return to_bytes(model_at(id).save()); }
val graph_of(int id) { return to_js(model_at(id).describe()); }
val tensors_of(int id, int member) { return to_js(model_at(id).network(member).tensors()); }
val neurons_of(int id, int member) {
  return to_js(Neurons(model_at(id).network(member)).to_json());
}

val list_spellings() {
  val lists = val::object();
  const auto add = [&](const char* name, std::string_view words) {
    lists.set(name, val(std::string(words)).call<val>("split", val(" ")));
  };
  add("missing", spellings::missing);
  add("placeholders", spellings::placeholders);
  add("signs", spellings::signs);
  add("flags", spellings::flags);
  add("zones", spellings::zones);
  add("yes", spellings::yes);
  add("no", spellings::no);
  add("spaces", spellings::spaces);
  add("loneCharacters", spellings::lone_characters);
  return lists;
}

val predictions_to_js(const Predictions& predictions, int data) {
  val result = val::object();
  result.set("classes", to_array(predictions.classes));
  result.set("values", to_array(predictions.values));
  result.set("probabilities", to_array(predictions.probabilities));
  result.set("unfamiliar", to_array(predictions.unfamiliar));
  result.set("files", to_js(Json(data_at(data).files())));
  return result;
}

val predict_rows(int id, int data) {
  return predictions_to_js(model_at(id).predict(data_at(data)), data);
}

double level_of(const val& interval) {
  if (interval.isNumber()) return interval.as<double>();
  refuse(code::bad_argument,
         {"An interval's level is a number, not ", from_js(interval).dump(), "."},
         {"For 90%, give 0.9."}, {"options.interval"});
}

val predict_intervals(int id, int data, const val& interval) {
  Run* const run = run_if_any(id);
  Model& model = run != nullptr ? with_intervals(run->training()) : model_at(id);
  const double level = level_of(interval);
  check_level(level, model.extras().intervals.get(), model.encoder());
  const Predictions predictions = model.predict(data_at(data));
  const Bounds bounds = model.intervals(data_at(data), predictions, level);
  val result = predictions_to_js(predictions, data);
  result.set("low", to_array(bounds.low));
  result.set("high", to_array(bounds.high));
  return result;
}

val score_rows(int id, int data, const val& interval) {
  std::optional<double> level;
  if (!interval.isUndefined()) level = interval.isFalse() ? 0 : level_of(interval);
  const ScoredFile scored = model_at(id).score(data_at(data), level);
  val result = val::object();
  result.set("csv", to_bytes(scored.csv));
  result.set("notes", to_js(Json(scored.notes)));
  return result;
}

val activations_of(int id, int data, int member) {
  return to_js(model_at(id).activations(data_at(data), member));
}

val convolutions_of(int id, int data, int member) {
  Model& model = model_at(id);
  const Encoded encoded = model.encoder().encode(data_at(data));
  if (encoded.count != 1) {
    refuse(code::bad_argument, {"convolutions takes one picture, and got ", encoded.count, "."},
           {"Ask for each picture by itself."});
  }
  return to_js(convolutions(model.network(member), encoded.examples(), 0));
}

val surface_of(int id, const val& request) {
  const Surface surface = model_at(id).surface(from_js(request));
  val result = val::object();
  result.set("values", to_array(surface.values));
  result.set("inputs", to_array(surface.inputs));
  result.set("layers", to_js(surface.layers));
  return result;
}

val edit_weight(int id, const std::string& from, const std::string& to, float weight, int member) {
  model_at(id).set_weight(from, to, weight, member);
  return val::undefined();
}

val edit_bias(int id, const std::string& neuron, float bias, int member) {
  model_at(id).set_bias(neuron, bias, member);
  return val::undefined();
}

}  // namespace

EMSCRIPTEN_BINDINGS(model) {
  expose<hold_model>("holdModel");
  expose<recipe_of, Lean::reads>("recipe");
  expose<signature_of, Lean::reads>("signature");
  expose<report_of>("modelReport");
  expose<summary_of>("summary");
  expose<save_model>("save");
  expose<graph_of>("graph");
  expose<list_spellings>("spellings");
  expose<tensors_of, Lean::reads>("tensors");
  expose<neurons_of, Lean::reads>("neurons");
  expose<predict_rows, Lean::reads>("predict");
  expose<predict_intervals>("predictIntervals");
  expose<score_rows>("score");
  expose<activations_of>("activations");
  expose<convolutions_of>("convolutions");
  expose<surface_of, Lean::reads>("surface");
  expose<edit_weight, Lean::changes>("setWeight");
  expose<edit_bias, Lean::changes>("setBias");
}

}  // namespace netling::bindings
