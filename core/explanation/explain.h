#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/fields.h"
#include "explanation/column_game.h"
#include "explanation/word_game.h"

namespace netling {

/// Why a row got its answer. `base` and the contributions add up to `value`.
struct Explanation {
  /// The class or label whose probability is explained.
  std::optional<std::string> label;
  /// For regression, the target whose value is.
  std::optional<std::string> target;
  /// The typical answer for the training rows.
  double base = 0;
  double value = 0;
  /// Each column's Shapley value.
  Named<double> contributions;
  /// For each text column, the words that move the answer from that for a text without them.
  std::optional<Named<std::vector<WordContribution>>> words;
  NETLING_FIELDS(label, target, base, value, contributions, words)
};

struct ExplainOptions {
  /// By default the positive one of two classes, and otherwise each row's likeliest.
  std::optional<std::string> label{};
  std::optional<std::string> target{};  ///< By default the first.
};

/// Explains rows a few milliseconds at a time.
class Explainer {
 public:
  /// Refuses what predict() would. The model must outlive it, and keep its weights.
  Explainer(Model& model, const Dataset& data, const ExplainOptions& options = {});

  /// Returns whether there is more to do.
  bool step();
  [[nodiscard]] double share_done() const;
  /// Those that were finished since the last call.
  std::vector<Explanation> take();

 private:
  void begin_row();
  void finish_columns(const ColumnGame& game);
  /// Begins on the next text from `first` on, or else ends the row.
  void begin_words(std::size_t first);

  Model& model_;
  FeatureRows background_;
  std::optional<std::size_t> asked_;
  std::size_t rows_;
  FeatureSource source_;
  Mixer mixer_;

  Row next_row_ = 0;
  FeatureRows row_;
  std::size_t output_ = 0;
  std::size_t text_column_ = 0;
  std::optional<ColumnGame> columns_;
  std::optional<WordGame> words_;
  Explanation open_;
  std::vector<Explanation> finished_;
};

/// One for each row.
std::vector<Explanation> explain(Model& model, const Dataset& data,
                                 const ExplainOptions& options = {});

/// The place among answer_names() that the options name, if they name any.
std::optional<std::size_t> asked_output(const Encoder& encoder, const ExplainOptions& options);

}  // namespace netling
