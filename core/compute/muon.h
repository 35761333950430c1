#pragma once

#include "compute/matrix.h"
#include "compute/update.h"

namespace netling {

/// Muon's step for one matrix of weights, with the memory that it takes. It is Nesterov's step,
/// made nearly orthogonal by five Newton-Schulz iterations and scaled by √max(1, units / inputs).
class MuonMatrix {
 public:
  /// The matrix lies at `offset` in the blocks of parameters, gradients and state.
  MuonMatrix(Panels panels, int offset);

  /// Of a step, in multiply-adds.
  [[nodiscard]] std::int64_t cost() const { return std::int64_t{10} * long_ * short_ * short_; }

  /// Of `update` it takes the rate, the penalties, and `mean` with `beta1`. It overwrites its part
  /// of `gradients`.
  void step(const Update& update, float* gradients);

 private:
  /// Between panels and X, whose rows are along the matrix's longer side.
  void unpack(float* panels, Strided tall) const;
  void pack(Strided tall, float* panels) const;

  Panels panels_;
  int offset_;
  int long_;
  int short_;
  int stride_;
  Buffer memory_;
};

}  // namespace netling
