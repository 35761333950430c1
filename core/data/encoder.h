#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/json.h"
#include "data/dataset.h"
#include "data/examples.h"
#include "data/inputs.h"

namespace netling {

enum class Task : std::uint8_t {
  classification,
  regression,
  multi_label,
  language,
  reconstruction
};
constexpr const char* names_of(Task /*task*/) {
  return "classification, regression, multiLabel, language, reconstruction";
}

class FeatureTable;
struct FittedBase;
struct Language;

/// A wild number as it is, scaled. The network reads the nearest ordinary one in its place.
struct WildInput {
  Row row;
  int input;
  float value;
};

/// A data set as a network reads it. Every row is there, under the data set's own index.
struct Encoded {
  /// A view that lasts as long as this object, and survives a move of it.
  [[nodiscard]] Examples examples() const;

  /// With answers: the rows that have one. The other rows' classes and targets are 0.
  std::vector<Row> answered;
  /// With answers that are not classes: [row][target] in the targets' own units.
  std::vector<double> actual;
  /// For a file other than the training file: how it was read, and where it is unlike that one.
  std::vector<std::string> notes;

  Shape shape;
  std::size_t count = 0;
  std::optional<Dataset> source;  ///< Holds the inputs when they are images or arrays.
  std::vector<float> factors;     ///< As in Examples.
  std::vector<float> values;
  /// What a base gave. They are the inputs, unless `values` has them standardised.
  std::shared_ptr<const std::vector<float>> features;
  std::vector<std::int32_t> widths;  ///< As in Examples.
  std::vector<Bags> bags;
  std::shared_ptr<const std::vector<std::uint16_t>> tokens;  ///< These three as in Examples.
  std::vector<std::uint32_t> starts;
  std::vector<std::int32_t> lengths;
  std::vector<std::int32_t> classes;
  std::vector<float> targets;
  bool rebuilds = false;                   ///< As in Examples.
  std::vector<WildInput> wild;             ///< For reconstruction, by rising row.
  std::shared_ptr<const Windows> windows;  ///< A text's rows, which hold their answers too.
};

/// Turns raw rows into a network's inputs and answers, as fitted on the training rows. It never
/// changes, and copies share one state.
class Encoder {
 public:
  struct State;

  explicit Encoder(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  /// For a model file. from_json(to_json()) encodes to the same bits; it refuses anything that is
  /// not a whole encoder with `bad-model`. docs/model-file.md describes the object.
  [[nodiscard]] Json to_json() const;
  static Encoder from_json(const Json& json);
  static Encoder of_language(Language language);

  [[nodiscard]] Task task() const;
  [[nodiscard]] const std::vector<std::string>& targets() const;
  /// The classes, which only classification has. Of two, the second is always the positive one.
  [[nodiscard]] const std::vector<std::string>& labels() const;
  /// What an answer has a probability for: each class, or each target of multiLabel.
  [[nodiscard]] const std::vector<std::string>& probability_names() const;
  /// Null for any other task than language.
  [[nodiscard]] const Language* language() const;
  /// One encoded row's shape.
  [[nodiscard]] Shape shape() const;
  /// That shape and what lies in it, to build a network on.
  [[nodiscard]] Inputs inputs() const;
  /// The table columns that it reads; none for other kinds of data.
  [[nodiscard]] std::vector<std::string> columns() const;
  /// `task`, `targets`, `labels`, `columns`, `inputShape` and `inputNames`, as `Signature` in
  /// bindings/types.
  [[nodiscard]] Json signature() const;
  /// What fitting did to the columns: values filled in, pulled in or grouped.
  [[nodiscard]] const std::vector<std::string>& notes() const;

  /// Null without one. With a pretrained base, shape() is that of the pictures that it takes, and
  /// inputs() are its features.
  [[nodiscard]] const FittedBase* base() const;
  [[nodiscard]] Encoder with_base(FittedBase base) const;
  /// Those that encode() would need of `data`, to compute them beforehand and in slices.
  [[nodiscard]] FeatureTable features_of(const Dataset& data) const;

  /// The same rows under the names that it reads, where they go by their order or lack a prefix.
  [[nodiscard]] Dataset with_own_names(const Dataset& data) const;
  /// Encodes the inputs of any file or typed rows. Columns are matched by name.
  [[nodiscard]] Encoded encode(const Dataset& given) const;
  /// Encodes inputs and answers: of the training file, or of a separate test set.
  [[nodiscard]] Encoded encode_with_answers(const Dataset& given) const;
  /// Adds only the answers.
  void encode_answers(const Dataset& data, Encoded& encoded) const;
  /// Encodes the points, [y][x], of a `SurfaceRequest` of bindings/types.
  [[nodiscard]] Encoded encode_grid(const Json& request) const;
  /// The table from which encode() reads its columns. That of an array has its numbers by place.
  [[nodiscard]] Dataset as_table(const Dataset& given) const;

  /// For an exponential output: standardised targets are divided by their mean instead.
  [[nodiscard]] Encoder with_targets_over_mean() const;
  /// A network's output for one target, in that target's own units.
  [[nodiscard]] double unscale(int target, float output) const;

  [[nodiscard]] const State& state() const { return *state_; }

 private:
  void encode_with_base(const Dataset& data, Encoded& encoded) const;

  std::shared_ptr<const State> state_;
};

}  // namespace netling
