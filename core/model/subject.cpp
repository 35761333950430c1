#include "model/subject.h"

#include "data/wording.h"
#include "model/overview.h"

namespace netling {
namespace {

std::string data_line(const Overview& overview, Task task) {
  const char* const noun = task == Task::language ? " line" : " row";
  const auto part = [&](const std::optional<std::string>& name, double rows) {
    return join({name.value_or(""), name ? ", " : "", rows, noun, rows == 1 ? "" : "s"});
  };
  std::string line = "Data: " + part(overview.name, overview.rows);
  if (overview.test_rows.is_defined()) {
    line += "; tested on " + part(overview.test_name, overview.test_rows);
  }
  return line;
}

std::string target_line(const Encoder& encoder) {
  Mentions targets;
  for (const std::string& target : encoder.targets()) targets.add({in_quotes(target)});
  const std::size_t columns = encoder.columns().size();
  return join({targets.count() == 1 ? "Target: " : "Targets: ", targets.text(),
               columns > 0 ? ", from " + counted(columns, "column") : ""});
}

/// `dense 64, dense 3`: the layers that hold weights and are no norms, each with the width of its
/// output.
std::string network_line(const Model& model) {
  const Json signature = model.signature();
  const Json& layers = model.recipe().at("layers");
  Mentions weighted;
  for (std::size_t at = 0; at < layers.size() && at < signature["layers"].size(); ++at) {
    const Json& size = signature["layers"][at];
    const auto type = layers[at]["type"].get<std::string>();
    if (size["parameters"] == 0 || type.ends_with("Norm")) continue;
    weighted.add({type, " ", size["shape"].back().get<int>()});
  }
  const Json base = signature.value("base", Json::object());
  return join({"Network: ", base.value("name", ""), base.empty() ? "" : ", then ", weighted.text(),
               model.members() > 1 ? join({"; an ensemble of ", model.members()}) : ""});
}

}  // namespace

std::vector<std::string> subject_lines(const Model& model) {
  std::vector<std::string> lines;
  if (const auto& overview = model.extras().overview) {
    lines.push_back(data_line(*overview, model.encoder().task()));
  }
  if (!model.encoder().targets().empty()) lines.push_back(target_line(model.encoder()));
  lines.push_back(network_line(model));
  return lines;
}

}  // namespace netling
