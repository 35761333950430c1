#pragma once

// One step of a recurrent layer, for one sequence, with PyTorch's formulas and order of gates. x
// and s are each gate's sum over the input and over the hidden state h, and σ is the sigmoid.
//
//   rnn    h′ = tanh(x + s)
//   gru    r = σ(xr + sr),  z = σ(xz + sz),  n = tanh(xn + r sn),  h′ = (1 − z) n + z h
//   lstm   i, f, o = σ(x + s),  g = tanh(xg + sg),  c′ = f c + i g,  h′ = o tanh(c′)

namespace netling {

/// Sums lie gate after gate without padding. All else is in whole vectors.
struct CellForward {
  int units = 0;
  const float* input_sums = nullptr;
  const float* hidden_sums = nullptr;
  float* hidden = nullptr;  ///< h, which becomes h′.
  float* memory = nullptr;  ///< c, which becomes c′.
  float* saved = nullptr;   ///< Receives what the backward pass needs.
};

struct CellBackward {
  int units = 0;
  const float* saved = nullptr;
  const float* output_gradient = nullptr;
  /// ∂h′ through the next step. It becomes the part of ∂h that does not pass through s.
  float* hidden_gradient = nullptr;
  float* memory_gradient = nullptr;      ///< ∂c′, which becomes ∂c.
  float* input_sum_gradient = nullptr;   ///< Receives ∂x,
  float* hidden_sum_gradient = nullptr;  ///< and this ∂s.
};

struct Cell {
  const char* name;
  int gates;
  int saved;  ///< How many padded lists of `units` numbers a step saves.
  /// Whether ∂s can differ from ∂x.
  bool has_two_gradients;
  void (*forward)(const CellForward& step);
  void (*backward)(const CellBackward& step);
};

const Cell& rnn_cell();
const Cell& gru_cell();
const Cell& lstm_cell();

}  // namespace netling
