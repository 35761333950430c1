// Batches that are windows of a text: their characters, and the loss of predicting each next one.

#include <algorithm>
#include <numeric>

#include "compute/choice_loss.h"
#include "data/language/utf8.h"
#include "data/language/windows.h"
#include "graph/executor.h"

namespace netling {
namespace {

/// Calls `visit(character, next)` for each step of a row, with their numbers.
template <class Visit>
void each_step(const Examples& examples, Row row, Visit visit) {
  const Alphabet& alphabet = examples.windows->language().alphabet;
  const std::string_view text = examples.windows->text(row, examples.turn);
  std::size_t at = 0;
  for (int character = alphabet.index(take_character(text, at)); at < text.size();) {
    const int next = alphabet.index(take_character(text, at));
    visit(static_cast<float>(character), static_cast<float>(next));
    character = next;
  }
}

}  // namespace

void Executor::load_windows(const Examples& examples, std::span<const Row> rows) const {
  const Matrix& to = values(0);
  int step = 0;
  sequences_->count = 0;
  for (const Row row : rows) {
    each_step(examples, row,
              [&](float character, float /*next*/) { to.at(step++, 0) = character; });
    sequences_->starts[++sequences_->count] = step;
  }
}

void Answers::load_next_characters(const Examples& examples, std::span<const Row> rows) {
  float* const answers = input_.targets.row(0);
  int step = 0;
  for (const Row row : rows) {
    each_step(examples, row, [&](float /*character*/, float next) { answers[step++] = next; });
  }
  input_.rows = step;
  are_choices_ = true;
}

float Answers::choice_loss(ThreadPool& pool) const {
  const ChoiceLoss loss{.columns = input_.columns,
                        .sums = input_.outputs,
                        .gradient = input_.gradient,
                        .answers = input_.targets.row(0),
                        .losses = row_weights_,
                        .weight = 1 / static_cast<float>(input_.rows)};
  pool.run({.count = input_.rows, .cost = 3 * element_cost * input_.rows * input_.columns},
           [&](Piece piece) { loss.find(piece.first, piece.end); });
  return static_cast<float>(std::accumulate(loss.losses, loss.losses + input_.rows, 0.0) /
                            input_.rows);
}

StepTotals Answers::step_totals(ThreadPool& pool) const {
  StepTotals totals{.steps = static_cast<double>(input_.rows)};
  totals.loss = totals.steps * choice_loss(pool);
  for (int row = 0; row < input_.rows; ++row) {
    // Of equal sums, the first is the guess.
    const float* const sums = input_.outputs.row(row);
    const float* const answer = sums + static_cast<int>(input_.targets.row(0)[row]);
    const bool is_right =
        std::all_of(sums, answer, [&](float sum) { return sum < *answer; }) &&
        std::all_of(answer, sums + input_.columns, [&](float sum) { return sum <= *answer; });
    totals.right += is_right ? 1 : 0;
  }
  return totals;
}

}  // namespace netling
