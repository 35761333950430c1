#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "common/tensor.h"
#include "compute/thread_pool.h"
#include "data/dataset.h"
#include "data/encoder.h"
#include "layers/registry.h"
#include "metrics/outcomes.h"
#include "model/model_file.h"
#include "network/network.h"

namespace netling {

/// What a network computes with. Models and runs may share a pool if one thread calls them all.
struct Context {
  Registry registry{};
  std::shared_ptr<ThreadPool> pool{};  ///< Without one, the caller's thread does all the work.
};

/// A file's rows plus predictions, and where its values are unlike the training rows'.
struct ScoredFile {
  std::string csv;
  std::vector<std::string> notes;
};

/// A model's answers over a grid: `Surface` in bindings/types.
struct Surface {
  std::vector<float> values;
  std::vector<float> inputs;   ///< These two are filled when the request has `neurons`.
  std::vector<Tensor> layers;  ///< One for each of the recipe's layers.
};

/// A recipe, its fitted encoder and its weights. It serves one caller at a time.
class Model {
 public:
  /// An untrained model, from a resolved recipe.
  Model(Json recipe, Encoder encoder, Context context = {});
  /// From the bytes that save() or Run::checkpoint() gave.
  static Model load(std::string_view bytes, const Context& context = {});

  [[nodiscard]] std::string save() const;

  [[nodiscard]] const Json& recipe() const { return recipe_; }
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }
  [[nodiscard]] const Decision& decision() const { return decision_; }
  [[nodiscard]] Network& network() { return *network_; }
  /// `Signature` in bindings/types.
  [[nodiscard]] Json signature() const;
  /// Its operations, for the exports: `GraphNode[]` in bindings/types.
  [[nodiscard]] Json describe() const;

  /// `Report` in bindings/types.
  [[nodiscard]] const Json& report() const { return report_; }
  void set_report(Json report) { report_ = std::move(report); }
  /// The report as readable text.
  [[nodiscard]] std::string summary() const;

  /// Answers for raw rows. A table's columns are matched by name.
  Predictions predict(const Dataset& data);
  ScoredFile score(const Dataset& data);
  /// What each of the recipe's layers gives for raw rows.
  std::vector<Tensor> activations(const Dataset& data);
  /// Takes a `SurfaceRequest` of bindings/types.
  Surface surface(const Json& request);

  /// Answers for encoded rows, beside the right ones. They may be infinite or NaN.
  Outcomes evaluate(const Encoded& encoded, std::span<const Row> rows, const Decision& decision);

  /// Edits by neuron id, as in network/neurons.h. The report then notes that its scores are old.
  void set_weight(std::string_view from, std::string_view to, float weight);
  void set_bias(std::string_view neuron, float bias);

 private:
  friend class Run;

  void build_network();
  [[nodiscard]] ModelFile to_file() const;
  Predictions predict(const Encoded& encoded);
  std::vector<Tensor> activations(const Encoded& encoded);
  [[nodiscard]] Predictions interpret(std::vector<float> outputs, const Decision& decision) const;
  void note_edit();

  Json recipe_;
  Encoder encoder_;
  Context context_;
  std::unique_ptr<Network> network_;
  Decision decision_;
  Json report_;
  bool edited_ = false;  ///< For the run that owns this model, which clears it.
};

/// [row][input], with each one-hot input written out.
std::vector<float> unpack_inputs(const Encoded& encoded, std::span<const Row> rows);

/// Refuses answers that overflowed, naming the first such row of `rows`.
void require_finite(const Predictions& predictions, std::span<const Row> rows);

}  // namespace netling
