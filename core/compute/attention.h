#pragma once

#include "compute/matrix.h"

namespace netling {

/// What the heads of one attention have in common.
class HeadShape {
 public:
  static constexpr float norm_epsilon = 1e-6F;
  static constexpr double rotary_base = 10000;

  /// A head has `size` numbers at each of up to `steps` steps.
  HeadShape(int size, int steps, bool is_causal, bool rotates, bool normalises);

  int size;
  int pitch;  ///< The size in whole vectors.
  int steps;
  bool is_causal;
  bool normalises;
  /// [steps][pitch] each, or empty. Numbers 2i and 2i + 1 are turned together, by the position
  /// times rotary_base^(−2i / size). The sines have the sign that each of the two needs.
  Buffer cosines;
  Buffer sines;
};

/// One head's queries, keys and values, or their gradients, as rows for some steps.
struct HeadRows {
  Strided queries;
  Strided keys;
  Strided values;
};

/// Attention for one head of one sequence at a time, with the memory that this takes:
/// output = softmax(queries × keysᵀ / √size) × values.
///
/// The weights are made for a few queries at a time and never stored, so memory grows only with the
/// steps. Each query has a lane of its own, so its numbers do not depend on the other queries.
class Head {
 public:
  /// `shape` must outlive it.
  Head(const HeadShape& shape, bool has_backward);

  /// Takes `count` steps, which follow the first `earlier` that it was given before.
  void load(const HeadRows& from, int earlier, int count);

  // These are for the steps of the last load().
  void forward(Strided output);
  /// Only for a whole sequence.
  void backward(Strided output_gradient, const HeadRows& gradients);
  /// Writes how much each query takes of each key's value, [queries][keys]. It leaves out some 0s.
  void write_weights(Strided weights);

 private:
  /// The queries whose weights are made at once, and the keys that they see.
  struct Block {
    int first = 0;
    int queries = 0;
    int keys = 0;
  };

  /// Queries or keys, after they have been normalised, scaled and turned.
  struct Prepared {
    float scale = 1;
    Buffer numbers;  ///< [steps][pitch]
    Buffer factors;  ///< What each of the last load()'s rows was multiplied by.
    Buffer gradient;
  };

  /// Writes the loaded steps to `part`, from its row `first` on.
  void prepare(Strided from, Prepared& part, int first) const;
  /// The backward pass of that. It overwrites the part's gradient.
  void pass_back(Prepared& part, Strided to) const;
  [[nodiscard]] Strided rows(Buffer& buffer, int first = 0) const;
  /// scores = `by_key` × `by_query`ᵀ, as [keys][queries].
  Strided compare(Buffer& by_key, Buffer& by_query, Block block, Buffer& scores);
  /// Calls `visit(block, weights)`, with the weights as [keys][queries]. The last block, which
  /// sees every key, comes first.
  template <class Visit>
  void each_block(Visit visit);

  const HeadShape* shape_;
  int earlier_ = 0;
  int count_ = 0;
  Prepared queries_;
  Prepared keys_;
  // [steps][pitch]
  Buffer values_;
  Buffer outputs_;  // or their gradient
  Buffer value_gradient_;
  Buffer transposed_;  // [pitch][queries of a block]
  Buffer weights_;     // [steps][queries of a block]
  Buffer score_gradient_;
};

}  // namespace netling
