#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/fields.h"
#include "explanation/mixer.h"
#include "explanation/shapley.h"

namespace netling {

/// How much one word moves an answer, wherever it stands in its text.
struct WordContribution {
  std::string word;
  double contribution = 0;
  NETLING_FIELDS(word, contribution)
};

/// The Shapley values of the words of one text, while the row's other cells stay. A word that is
/// left out of a coalition is struck from the text.
class WordGame {
 public:
  /// `row` is one row, whose `answer` is in `output`. The model and the text must outlive the game.
  WordGame(Model& model, FeatureRows row, std::size_t column, std::string_view text,
           std::size_t output, double answer);

  /// Works for a few milliseconds, and returns whether there is more to do.
  bool step();
  /// Once it is done: the largest first, whichever its sign.
  [[nodiscard]] std::vector<WordContribution> values() const;

 private:
  /// The text in order. The pieces that always stay have no player.
  struct Piece {
    std::string_view text;
    int player = -1;
  };

  [[nodiscard]] int choose_players(std::string_view text);
  [[nodiscard]] std::string remaining_text() const;
  [[nodiscard]] std::vector<double> answers_for(std::span<const std::string> texts);

  Model& model_;
  FeatureRows row_;
  std::size_t column_;
  std::size_t output_;
  double answer_;
  std::vector<Piece> pieces_;
  std::vector<std::string_view> words_;  // of each player, as first written
  Shapley shapley_;
  std::vector<char> is_present_;
  double without_words_ = 0;
  std::vector<double> worths_;
};

}  // namespace netling
