#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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
#include "model/decoding.h"
#include "model/extras.h"
#include "model/intervals.h"
#include "model/model_file.h"
#include "model/recipe.h"
#include "network/network.h"
#include "tasks/task_type.h"

namespace netling {

class Familiarity;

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

struct GenerateOptions;

/// Which of a model's members answer, and how their mean becomes a class.
struct Answering {
  int first = 0;
  int count = 1;
  float temperature = 1;
  Decision decision{};
};

/// A recipe, its fitted encoder, and one network or an ensemble of them. It serves one caller at a
/// time, except that the members of an ensemble may be trained and evaluated by a thread each.
class Model {
 public:
  /// An untrained model, from a resolved recipe.
  Model(Recipe recipe, Encoder encoder, Context context = {});
  /// From the bytes that save() or Run::checkpoint() gave.
  static Model load(std::string_view bytes, const Context& context = {});
  [[nodiscard]] Model copy() const;

  [[nodiscard]] std::string save() const { return write_model_file(to_file()); }
  /// Without `with_base`, the file lacks the weights of a pretrained base.
  [[nodiscard]] ModelFile to_file(bool with_base = true) const;

  [[nodiscard]] const Recipe& settings() const { return settings_; }
  /// The same as JSON.
  [[nodiscard]] const Json& recipe() const { return recipe_; }
  /// Takes a recipe of the same networks, with its threshold and temperature.
  void set_recipe(Recipe recipe);

  [[nodiscard]] const Encoder& encoder() const { return encoder_; }
  [[nodiscard]] const TaskType& task() const { return task_type(encoder_.task()); }
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] int members() const { return static_cast<int>(networks_.size()); }
  /// Refuses a member that it does not have.
  [[nodiscard]] Network& network(int member = 0);
  /// `Signature` in bindings/types.
  [[nodiscard]] Json signature() const;
  /// Its operations, for the exports: `GraphNode[]` in bindings/types.
  [[nodiscard]] Json describe() const;

  /// Of every member, each with its member_prefix().
  [[nodiscard]] std::vector<Tensor> tensors() const;
  void load_tensors(std::span<const Tensor> tensors);

  /// How it predicts.
  [[nodiscard]] const Answering& answering() const { return answering_; }
  [[nodiscard]] Decoding decoding() const;
  [[nodiscard]] const Decision& decision() const { return answering_.decision; }
  void set_threshold(float threshold) { answering_.decision.threshold = threshold; }
  void set_label_thresholds(std::vector<float> each) {
    answering_.decision.label_thresholds = std::move(each);
  }
  void set_temperature(float temperature) { answering_.temperature = temperature; }

  /// What tells it the pictures that are unlike the training ones. It may be null.
  [[nodiscard]] const std::shared_ptr<const Familiarity>& familiarity() const {
    return familiarity_;
  }
  void set_familiarity(std::shared_ptr<const Familiarity> fitted) {
    familiarity_ = std::move(fitted);
  }

  /// A `Report`, as its file holds it, or null.
  [[nodiscard]] const Json& report() const { return report_; }
  void set_report(Json report) { report_ = std::move(report); }
  [[nodiscard]] const Extras& extras() const { return extras_; }
  [[nodiscard]] Extras& extras() { return extras_; }
  /// A `Lineage` of training/from/lineage.h, as its file holds it, or null.
  [[nodiscard]] const Json& lineage() const { return lineage_; }
  void set_lineage(Json lineage) { lineage_ = std::move(lineage); }
  /// The report as readable text.
  [[nodiscard]] std::string summary() const;

  /// Answers for raw rows. A table's columns are matched by name.
  Predictions predict(const Dataset& data);
  Predictions predict(const Encoded& encoded);
  /// Conformal intervals around the `predictions` for `data`, meant to hold the truth for the share
  /// `level` of new rows.
  [[nodiscard]] Bounds intervals(const Dataset& data, const Predictions& predictions,
                                 double level) const;
  /// With intervals at `level`, or none for 0. By default at the usual level, if the model can.
  ScoredFile score(const Dataset& data, std::optional<double> level = {});
  /// What each of a member's layers gives for raw rows.
  std::vector<Tensor> activations(const Dataset& data, int member = 0);
  /// Takes a `SurfaceRequest` of bindings/types.
  Surface surface(const Json& request);

  /// What a language model writes after `prompt`. model/generation.h has the options.
  std::string generate(std::string_view prompt = {});
  std::string generate(std::string_view prompt, const GenerateOptions& options);

  /// Answers for encoded rows, beside the right ones. They may be infinite or NaN.
  Outcomes evaluate(const Encoded& encoded, std::span<const Row> rows, const Answering& how);

  /// The later part of a member's network, with what enters it.
  struct Shortcut {
    Network* network;
    Examples examples;
  };
  /// The predictions, and the loss if `examples` has answers. `shortcuts` has one for each member
  /// that answers, to run in its place.
  Outcomes answer(const Examples& examples, std::span<const Row> rows, const Answering& how,
                  std::span<const Shortcut> shortcuts = {});

  /// Edits by neuron id, as in network/neurons.h. The report then notes that its scores are old.
  void set_weight(std::string_view from, std::string_view to, float weight, int member = 0);
  void set_bias(std::string_view neuron, float bias, int member = 0);
  /// How many edits there have been.
  [[nodiscard]] std::int64_t edits() const { return edits_; }

 private:
  [[nodiscard]] std::vector<const Graph*> graphs(const Answering& how) const;
  void note_edit();

  Recipe settings_;
  Json recipe_;
  Encoder encoder_;
  Context context_;
  std::vector<std::unique_ptr<Network>> networks_;
  Answering answering_;
  std::shared_ptr<const Familiarity> familiarity_;
  Json report_;
  Extras extras_;
  Json lineage_;
  std::int64_t edits_ = 0;
};

/// What the names of a member's tensors start with: nothing for the first, then `members.1.`, ….
std::string member_prefix(int member);
/// The seed of a member's random choices. The first has the recipe's.
std::int64_t member_seed(const Recipe& recipe, int member);

/// [row][input], with each one-hot input written out.
std::vector<float> unpack_inputs(const Encoded& encoded, std::span<const Row> rows);

/// Refuses answers that overflowed, naming the first such row of `rows`.
void require_finite(const Predictions& predictions, std::span<const Row> rows);

}  // namespace netling
