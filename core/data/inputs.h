#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data/examples.h"

namespace netling {

/// A value of a number that says something which its neighbours do not.
struct ExactValue {
  float value = 0;
  float tolerance = 0;  ///< How far rounding can take the number from it.
};

/// An input that is a column's scaled number, and how it lies in the training rows. All is in the
/// input's own units.
struct NumberInput {
  int place = 0;  ///< Among the inputs.
  std::string name{};
  float median = 0;
  float spread = 1;  ///< The interquartile range, if that is not 0.
  /// The edges of its bins, rising from its least value to its greatest. None if it has only two.
  std::vector<float> knots{};
  std::vector<ExactValue> exact{};
};

/// How a network turns a bag of indices into numbers.
struct BagEmbedding {
  int width = 0;
  double dropout = 0;  ///< The share of its indices that each training step leaves out.
};

/// An input that is a bag of indices.
struct BagInput {
  int column = 0;   ///< Among those that the encoder reads.
  int choices = 0;  ///< Its indices run from 0 to below this.
  BagEmbedding embedding{};
  double length = 1;  ///< How many indices a training row has, on average.
  std::string name{};
};

struct FirstBlocks;

/// What a network is told of its inputs. A bare shape says nothing more of them.
struct Inputs {
  Inputs(Shape shape = {}) : shape(shape) {}

  Shape shape;
  std::vector<NumberInput> numbers;  ///< By place; none unless they were fitted for embedding.
  std::vector<BagInput> bags;
  /// If set, the input is a sequence with one index at each step, from 0 to below this.
  int choices = 0;
  /// For a class or a number from a sequence: how many steps a training row has on average.
  double mean_steps = 0;
  /// Whether the network answers at each step with what comes next, and so must not look ahead.
  bool predicts_next = false;
  /// If set, the unfrozen blocks of a base, which come before the layers.
  std::shared_ptr<const FirstBlocks> first_blocks;

  /// How many weights one network has in the bags' embeddings.
  [[nodiscard]] std::int64_t embedded_weights() const {
    std::int64_t count = 0;
    for (const BagInput& bag : bags) count += std::int64_t{bag.choices} * bag.embedding.width;
    return count;
  }
};

}  // namespace netling
