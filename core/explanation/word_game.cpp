#include "explanation/word_game.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/ranking.h"
#include "data/characters.h"
#include "data/encoding/state.h"
#include "data/text/vocabulary.h"

namespace netling {
namespace {

/// Each move reads the whole text again, so a long one has players for its first words only.
constexpr std::size_t most_words = 300;
constexpr std::size_t text_bytes_a_step = 20'000;

int moves_for(std::string_view text) {
  return static_cast<int>(std::min<std::size_t>(1024, 200'000 / (text.size() + 1)));
}

/// Takes a word or a space off the text, by the rule of TermReader.
std::string_view take_word(std::string_view& text) {
  const std::string_view whole = text;
  const bool is_letter = role_of(take_character(text)) == CharacterRole::letter;
  for (std::string_view rest = text; is_letter && !rest.empty(); text = rest) {
    if (role_of(take_character(rest)) != CharacterRole::letter) break;
  }
  return whole.substr(0, whole.size() - text.size());
}

}  // namespace

WordGame::WordGame(Model& model, FeatureRows row, std::size_t column, std::string_view text,
                   std::size_t output, double answer)
    : model_(model),
      row_(std::move(row)),
      column_(column),
      output_(output),
      answer_(answer),
      shapley_(choose_players(start_of_cell(text)), moves_for(text), Random(0, Stream::importance)),
      is_present_(words_.size()),
      without_words_(answers_for(std::vector{remaining_text()})[0]) {}

int WordGame::choose_players(std::string_view text) {
  Dictionary seen;
  std::vector<std::string_view> spellings;
  while (!text.empty()) {
    const std::string_view piece = take_word(text);
    const int code = seen.add(folded(piece));
    if (code == std::ssize(spellings)) spellings.push_back(piece);
    pieces_.push_back({piece, code});
  }
  // Spaces, and words of which the model knows no part, have no terms.
  const BagList terms = model_.encoder().state().features[column_].vocabulary->encode(spellings);
  std::vector<int> players(spellings.size(), -1);
  for (std::size_t code = 0; code < spellings.size() && words_.size() < most_words; ++code) {
    if (terms[code].empty()) continue;
    players[code] = static_cast<int>(words_.size());
    words_.push_back(spellings[code]);
  }
  for (Piece& piece : pieces_) piece.player = players[piece.player];
  return static_cast<int>(words_.size());
}

std::string WordGame::remaining_text() const {
  std::string text;
  for (const auto& [piece, player] : pieces_) {
    text += player < 0 || is_present_[player] != 0 ? piece : " ";
  }
  return text;
}

std::vector<double> WordGame::answers_for(std::span<const std::string> texts) {
  const Encoder& encoder = model_.encoder();
  const BagList bags = encoder.state().features[column_].vocabulary->encode(
      std::vector<std::string_view>(texts.begin(), texts.end()));
  FeatureRows rows;
  FeatureColumn struck;
  for (std::size_t at = 0; at < texts.size(); ++at) {
    rows.append(row_, 0);
    struck.append_text(bags[at]);
  }
  rows.columns[column_] = std::move(struck);
  const Predictions predictions = model_.predict(rows.encode(encoder));
  std::vector<double> answers(texts.size());
  for (std::size_t at = 0; at < texts.size(); ++at)
    answers[at] = answer_at(predictions, at, output_);
  return answers;
}

bool WordGame::step() {
  std::vector<std::string> texts;
  std::size_t bytes = 0;
  for (const Shapley::Move& move : std::span(shapley_.moves()).subspan(worths_.size())) {
    if (bytes >= text_bytes_a_step) break;
    if (move.restarts) std::ranges::fill(is_present_, 0);
    is_present_[move.player] = move.joins ? 1 : 0;
    bytes += texts.emplace_back(remaining_text()).size() + 100;  // and the network's own time
  }
  if (texts.empty()) return false;
  for (const double worth : answers_for(texts)) worths_.push_back(worth);
  return true;
}

std::vector<WordContribution> WordGame::values() const {
  const std::vector<double> values = shapley_.values(worths_, without_words_, answer_);
  std::vector<WordContribution> words;
  words.reserve(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    words.push_back({std::string(words_[at]), values[at]});
  }
  return ranked_by(std::move(words),
                   [](const WordContribution& one) { return -std::abs(one.contribution); });
}

}  // namespace netling
