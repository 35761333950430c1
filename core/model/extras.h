#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/json.h"
#include "data/encoder.h"

namespace netling {

struct FeatureRows;
struct Intervals;
struct Overview;

/// What a model keeps of its training beside the report, to say why and how surely it answers. A
/// plain prediction needs none of it, and any part may be null or empty.
struct Extras {
  std::shared_ptr<const FeatureRows> background;  ///< See model/background.h.
  /// The mean answer for the training rows: for each class, label or target.
  std::vector<double> typical;
  std::shared_ptr<const Intervals> intervals;
  std::shared_ptr<const Overview> overview;

  /// Drops what was measured of weights that have since changed.
  void forget_answers() {
    typical.clear();
    intervals.reset();
  }
};

/// What the numbers of an answer are about: each class or label, or else each target.
const std::vector<std::string>& answer_names(const Encoder& encoder);

/// To and from the parts of a model file. What does not fit `encoder` is refused.
void write_extras(const Extras& extras, const Encoder& encoder, Json& parts);
Extras read_extras(const Json& parts, const Encoder& encoder);
std::shared_ptr<const Intervals> read_intervals(const Json& part, const Encoder& encoder);

/// Refuses the model file unless `holds`.
void expect_in_part(bool holds, const char* part);

}  // namespace netling
