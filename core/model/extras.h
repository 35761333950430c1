#pragma once

#include <memory>

#include "common/json.h"
#include "data/encoder.h"

namespace netling {

struct FeatureRows;
struct Intervals;
struct Overview;

/// What a model keeps of its training beside the report, to say why and how surely it answers. A
/// plain prediction needs none of it, and any part may be null.
struct Extras {
  std::shared_ptr<const FeatureRows> background;  ///< See model/background.h.
  std::shared_ptr<const Intervals> intervals;
  std::shared_ptr<const Overview> overview;
};

/// To and from the parts of a model file. What does not fit `encoder` is refused.
void write_extras(const Extras& extras, const Encoder& encoder, Json& parts);
Extras read_extras(const Json& parts, const Encoder& encoder);

/// Refuses the model file unless `holds`.
void expect_in_part(bool holds, const char* part);

}  // namespace netling
