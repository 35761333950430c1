// Questions about a model that take long, and are therefore answered a slice at a time.

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "boundary.h"
#include "common/error.h"
#include "explanation/dependence.h"
#include "explanation/explain.h"
#include "explanation/importance.h"
#include "model/notes_without_cells.h"
#include "model/overview.h"
#include "objects.h"
#include "training/handover.h"
#include "training/inspection.h"
#include "training/time_limit.h"

namespace netling::bindings {
namespace {

struct Inquiry {
  /// A copy, as a run goes on training and a model may be edited.
  std::unique_ptr<Model> model;
  /// Works for that many seconds, and gives `{results, share}`. A share of 1 is the end.
  std::function<Json(double seconds)> advance{};
};

std::map<int, Inquiry>& inquiries() {
  static std::map<int, Inquiry> all;
  return all;
}

/// For an Explainer or a Shuffler.
template <class Work>
std::function<Json(double)> in_slices(std::shared_ptr<Work> work) {
  return [work = std::move(work)](double seconds) {
    const TimeLimit limit(seconds);
    bool has_more = work->step();
    while (has_more && limit.share_used() < 1) has_more = work->step();
    Json slice;
    slice["results"] = as_json(work->take());
    slice["share"] = has_more ? std::min(work->share_done(), 0.999) : 1;
    return slice;
  };
}

std::optional<std::string> name_option(const Json& options, const char* key) {
  if (!options.contains(key)) return {};
  const Json& name = options[key];
  if (name.is_string()) return name.get<std::string>();
  // A class such as 1 or true is known by its text.
  if (name.is_number() || name.is_boolean()) return name.dump();
  refuse(code::bad_argument, {"The ", key, " must be a name, not ", name.dump(), "."}, {},
         {"options.", key});
}

val begin_inquiry(int inquiry_id, int id, const std::string& kind, const val& request, int data) {
  const Json options = from_js(request);
  Run* const run = run_if_any(id);
  const bool needs_background = run != nullptr && kind != "importance";
  Inquiry inquiry{std::make_unique<Model>(
      (needs_background ? with_typical(run->training()) : model_at(id)).copy())};
  Model& model = *inquiry.model;
  if (kind == "explain") {
    const ExplainOptions asked{name_option(options, "label"), name_option(options, "target")};
    inquiry.advance = in_slices(std::make_shared<Explainer>(model, data_at(data), asked));
  } else if (kind == "importance") {
    inquiry.advance = in_slices<Shuffler>(begin_importance(run_at(id).training(), model));
  } else if (kind == "influence") {
    inquiry.advance = in_slices(std::make_shared<Shuffler>(model));
  } else {
    inquiry.advance = [&model, column = name_option(options, "column").value_or("")](double) {
      Json slice;
      slice["results"].push_back(as_json(dependence(model, column)));
      slice["share"] = 1;
      return slice;
    };
  }
  inquiries()[inquiry_id] = std::move(inquiry);
  return val::undefined();
}

val advance_inquiry(int inquiry_id, double seconds) {
  const auto found = inquiries().find(inquiry_id);
  if (found == inquiries().end()) refuse("disposed", {"This work has ended."});
  return to_js(found->second.advance(seconds));
}

val end_inquiry(int inquiry_id) {
  inquiries().erase(inquiry_id);
  return val::undefined();
}

val for_report(int id) {
  const Model& model = model_at(id);
  const Extras& extras = model.extras();
  Json parts;
  parts["overview"] = extras.overview ? as_json(*extras.overview) : Json();
  parts["notesWithoutCells"] = notes_without_cells(model);
  parts["hasBackground"] = extras.background != nullptr;
  return to_js(parts);
}

}  // namespace

EMSCRIPTEN_BINDINGS(inquiries) {
  expose<begin_inquiry>("beginInquiry");
  expose<advance_inquiry>("advanceInquiry");
  expose<end_inquiry>("endInquiry");
  expose<for_report>("forReport");
}

}  // namespace netling::bindings
