// Driving and judging a run.

#include "training/run.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "boundary.h"
#include "common/error.h"
#include "model/recipe.h"
#include "objects.h"

namespace netling::bindings {

Part part_named(const std::string& name) {
  for (const Part part : all_parts) {
    if (name_of(part) == name) return part;
  }
  refuse(code::bad_argument, {"\"", name, "\" is not a part."}, {"Use train, validation or test."});
}

namespace {

val hold_run(int id, const std::string& recipe, const val& options, const val& checkpoint) {
  const Json settings = from_js(options);
  const Dataset& data = data_at(settings.at("data"));
  if (checkpoint.isUndefined()) {
    return hold(id, Run(data, parse_recipe(recipe), run_options(settings)));
  }
  return hold(id, Run::resume(data, FileBytes(checkpoint).view(), parse_recipe(recipe),
                              run_options(settings)));
}

val advance_run(int id, double steps, double seconds) {
  const bool is_bounded = steps < static_cast<double>(Run::all_steps);
  return val(
      run_at(id).advance(is_bounded ? static_cast<std::int64_t>(steps) : Run::all_steps, seconds));
}

val trace_run(int id, const val& options) {
  const Json settings = from_js(options);
  return to_js(
      run_at(id).trace(row_list(settings.value("rows", Json())), settings.value("apply", false)));
}

val set_settings(int id, const val& settings) {
  run_at(id).set(from_js(settings));
  return val::undefined();
}

val replay_run(int id) {
  run_at(id).replay();
  return val::undefined();
}

val reseed_run(int id, const val& seed, bool keep_split) {
  const Json value = from_js(seed);
  if (!value.is_null() && !value.is_number_integer()) {
    refuse(code::bad_argument, {"A seed is a whole number, not ", value.dump(), "."});
  }
  run_at(id).reseed(value.is_null() ? std::nullopt : std::optional(value.get<std::int64_t>()),
                    keep_split);
  return val::undefined();
}

val rows_of(int id) { return to_js(run_at(id).rows()); }
val headline_of(int id) { return to_js(run_at(id).headline()); }
val threshold_of(int id) { return to_js(run_at(id).current().decision().threshold); }
val progress_of(int id) { return to_js(run_at(id).progress()); }
val statistics_of(int id, int member) { return to_js(run_at(id).statistics(member)); }
val signals_of(int id, int member) { return to_js(run_at(id).signals(member)); }
val landscape_of(int id, const val& request) {
  return to_array(run_at(id).landscape(from_js(request)));
}
val run_report(int id) { return to_js(run_at(id).report()); }
val checkpoint_of(int id, bool with_base) { return to_bytes(run_at(id).checkpoint(with_base)); }

val history_of(int id) {
  const std::vector<HistoryPoint> points = run_at(id).history();
  val result = val::object();
  const auto add = [&](const char* name, auto HistoryPoint::* field) {
    std::vector<double> column;
    column.reserve(points.size());
    for (const HistoryPoint& point : points) column.push_back(point.*field);
    result.set(name, to_array(column));
  };
  add("epoch", &HistoryPoint::epoch);
  add("loss", &HistoryPoint::loss);
  add("validationLoss", &HistoryPoint::validation_loss);
  add("score", &HistoryPoint::score);
  add("validationScore", &HistoryPoint::validation_score);
  add("triedLoss", &HistoryPoint::tried_loss);
  return result;
}

template <class Value>
std::optional<Value> option(const val& options, const char* name) {
  const Json value = from_js(options[name]);
  return value.is_null() ? std::nullopt : std::optional(value.get<Value>());
}

val scores_of(int id, const std::string& part, const val& options) {
  return to_js(run_at(id).scores(part_named(part), option<float>(options, "threshold")));
}

val curves_of(int id, const std::string& part, const val& options) {
  return to_js(run_at(id).curves(part_named(part), option<std::string>(options, "label")));
}

val calibration_in(int id, const std::string& part, const val& options) {
  return to_js(run_at(id).calibration(part_named(part), option<std::string>(options, "label")));
}

val outcomes_of(int id, const std::string& part, const val& options) {
  const Outcomes outcomes =
      run_at(id).outcomes(part_named(part), option<std::size_t>(options, "limit").value_or(0));
  const auto answers = [](const std::vector<std::int32_t>& classes,
                          const std::vector<double>& values) {
    return to_array(values.empty() ? std::vector<double>(classes.begin(), classes.end()) : values);
  };
  val result = val::object();
  result.set("rows", to_array(outcomes.rows));
  result.set("actual", answers(outcomes.classes, outcomes.values));
  result.set("predicted", answers(outcomes.predicted.classes, outcomes.predicted.values));
  result.set("probabilities", to_array(outcomes.predicted.probabilities));
  if (options["inputs"].isTrue()) {
    result.set("inputs", to_array(run_at(id).inputs(part_named(part), outcomes.rows)));
  }
  return result;
}

/// Holds a copy of a run's model under `model_id`. Its report takes `folds`, if there are any.
val hold_model_of(int model_id, int id, const val& folds) {
  Model model = run_at(id).model();
  if (!folds.isUndefined()) {
    Json report = model.report();
    report["folds"] = as_json(read_json<Folds>(from_js(folds)));
    model.set_report(std::move(report));
  }
  return hold(model_id, std::move(model));
}

}  // namespace

EMSCRIPTEN_BINDINGS(run) {
  expose<hold_run, Lean::changes>("holdRun");
  expose<advance_run, Lean::changes>("advance");
  expose<trace_run>("trace");
  expose<set_settings, Lean::changes>("set");
  expose<replay_run, Lean::changes>("replay");
  expose<reseed_run, Lean::changes>("reseed");
  expose<rows_of, Lean::reads>("rows");
  expose<headline_of, Lean::reads>("headline");
  expose<threshold_of, Lean::reads>("threshold");
  expose<progress_of, Lean::reads>("progress");
  expose<statistics_of>("statistics");
  expose<signals_of>("signals");
  expose<landscape_of>("landscape");
  expose<run_report, Lean::reads>("runReport");
  expose<checkpoint_of>("checkpoint");
  expose<history_of, Lean::reads>("history");
  expose<scores_of, Lean::reads>("scores");
  expose<curves_of>("curves");
  expose<calibration_in>("calibration");
  expose<outcomes_of, Lean::reads>("outcomes");
  expose<hold_model_of>("holdModelOf");
}

}  // namespace netling::bindings
