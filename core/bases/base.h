#pragma once

// Pretrained networks for pictures, as graphs of Netling's own operations.

#include <span>
#include <string_view>
#include <vector>

#include "common/tensor.h"
#include "graph/graph.h"

namespace netling {

class BaseBuilder;

/// One network. It is a chain of blocks, and can be cut between any two. The first takes red, green
/// and blue from 0 to 1, and the last gives a list of features.
struct BaseType {
  const char* name;  ///< On the Hugging Face hub.
  int blocks;
  int features;
  /// It takes square pictures whose side is a multiple of this,
  int side_step;
  int least_side;  ///< and in this range.
  int most_side;
  /// A tensor by which the publisher's file is known.
  const char* mark;
  void (*build_block)(BaseBuilder& builder, int block);

  [[nodiscard]] bool takes(int side) const {
    return side >= least_side && side <= most_side && side % side_step == 0;
  }
};

std::span<const BaseType* const> base_types();
/// Null if there is none of that name.
const BaseType* find_base_type(std::string_view name);

struct Blocks {
  int first = 0;
  int end = 0;
};

/// What enters a block, for pictures of `side` × `side`. After the last block that is the features.
Shape base_shape(const BaseType& type, int side, int block);

/// Appends some blocks after `input`, and gives their output. Their parameters are named as
/// `base.3.expand.weight`, where 3 is the block.
Value append_base(Graph& graph, Value input, const BaseType& type, int side, Blocks blocks,
                  bool is_frozen, int group = 0);

/// The numbers of those parameters, for all blocks.
struct Base {
  const BaseType* type = nullptr;
  int side = 0;
  std::vector<Tensor> tensors;
};

/// The one of `types` whose tensors these seem to be. Refuses if there is none.
const BaseType& recognise_base(std::span<const TensorBytes> published,
                               std::span<const BaseType* const> types);

/// Makes a base from its publisher's tensors, with each normalisation and scale folded into the
/// weights before it. Refuses a tensor that is missing, unknown, misshapen or not finite.
Base fold_base(const BaseType& type, int side, std::span<const TensorBytes> published);

}  // namespace netling
