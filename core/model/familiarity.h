#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/json.h"
#include "data/encoder.h"

namespace netling {

/// What the training pictures were like, to point out a picture that is unlike them all: a network
/// answers for that too, and often with confidence.
///
/// A picture is summed up by its base's features or, without a base, by a thumbnail. The training
/// pictures form a few clusters, and one that is further from each centre than nearly all of them
/// is unfamiliar.
class Familiarity {
 public:
  /// Null unless `rows` are enough pictures to judge by.
  static std::shared_ptr<const Familiarity> fit(const Encoder& encoder, const Encoded& encoded,
                                                std::span<const Row> rows);

  /// What is familiar to this or to a `later` one, for the same encoder.
  [[nodiscard]] std::shared_ptr<const Familiarity> joined(const Familiarity& later,
                                                          const Encoder& encoder) const;

  /// For a model file. docs/model-file.md describes the object.
  [[nodiscard]] Json to_json() const;
  static std::shared_ptr<const Familiarity> from_json(const Json& json, const Encoder& encoder);

  /// For each row, 1 if it is unfamiliar.
  [[nodiscard]] std::vector<std::uint8_t> judge(const Encoded& encoded) const;

 private:
  std::vector<float> centres_;  // [centre][summary]
  float radius_ = 0;            // squared
};

/// If some rows are unfamiliar, says how many and names the first.
void note_unfamiliar(std::span<const std::uint8_t> unfamiliar, const Dataset& data,
                     std::vector<std::string>& notes);

}  // namespace netling
