#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graph/executor.h"
#include "model/recipe.h"
#include "network/neurons.h"

namespace netling {

/// One step of the `mutation` optimiser.
struct Mutation {
  std::string neuron;
  /// The other end of the weight that was changed; absent when the bias was.
  std::optional<std::string> from;
  double before = 0;
  double tried = 0;
  double loss_before = 0;
  double tried_loss = 0;
  bool kept = false;
  NETLING_FIELDS(neuron, from, before, tried, loss_before, tried_loss, kept)
};

/// Training without gradients. It takes the neurons in turn, changes one weight or the bias by a
/// random amount, and keeps the change only if the loss, with its penalties, fell.
class Mutator {
 public:
  [[gnu::cold]] Mutator(Network& network, const Recipe& recipe);

  /// Reads `l1` and `l2`, and forgets the best loss, as the weights may have been changed.
  void configure(const Recipe& recipe);
  /// Forgets the best loss and the last step.
  void forget();

  /// Tries one change of at most `factor` either way, with an executor that holds all the rows.
  /// Returns the best loss.
  float step(const Executor& executor, const Pass& pass, float factor);

  [[nodiscard, gnu::cold]] std::optional<Mutation> last() const;

 private:
  /// A Mutation without the names, which would take longer to make than the step.
  struct Attempt {
    Neurons::Place neuron;
    int source = -1;  ///< The input whose weight was changed, or −1 for the bias.
    float before = 0;
    float tried = 0;
    float loss_before = 0;
    float tried_loss = 0;
    bool kept = false;
  };

  struct Choice {
    Neurons::Place neuron;
    int source_count = 0;
  };

  Neurons neurons_;
  std::span<float> parameters_;
  std::vector<Choice> choices_;
  float l1_ = 0;
  float l2_ = 0;
  std::optional<float> best_loss_;
  std::optional<Attempt> last_;
};

}  // namespace netling
