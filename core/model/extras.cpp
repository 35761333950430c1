#include "model/extras.h"

#include "common/error.h"
#include "model/background.h"
#include "model/intervals.h"
#include "model/overview.h"

namespace netling {

const std::vector<std::string>& answer_names(const Encoder& encoder) {
  return encoder.probability_names().empty() ? encoder.targets() : encoder.probability_names();
}

void write_extras(const Extras& extras, const Encoder& encoder, Json& parts) {
  if (extras.background) parts["background"] = write_background(*extras.background, encoder);
  if (!extras.typical.empty()) parts["typical"] = as_json(extras.typical);
  if (extras.intervals) parts["intervals"] = as_json(*extras.intervals);
  if (extras.overview) parts["overview"] = as_json(*extras.overview);
}

Extras read_extras(const Json& parts, const Encoder& encoder) {
  Extras extras;
  if (parts.contains("background")) {
    extras.background =
        std::make_shared<FeatureRows>(read_background(parts["background"], encoder));
  }
  if (parts.contains("typical")) {
    extras.typical = parts["typical"].get<std::vector<double>>();
    expect_in_part(extras.typical.size() == answer_names(encoder).size(), "typical");
  }
  if (parts.contains("intervals")) extras.intervals = read_intervals(parts["intervals"], encoder);
  if (parts.contains("overview")) {
    extras.overview = std::make_shared<Overview>(read_json<Overview>(parts["overview"]));
  }
  return extras;
}

std::shared_ptr<const Intervals> read_intervals(const Json& part, const Encoder& encoder) {
  auto intervals = std::make_shared<Intervals>(read_json<Intervals>(part));
  expect_in_part(intervals->suits(encoder), "intervals");
  return intervals;
}

void expect_in_part(bool holds, const char* part) {
  if (holds) return;
  refuse(code::bad_model,
         {"The model file is corrupt: the part \"", part, "\" does not fit its encoder."});
}

}  // namespace netling
