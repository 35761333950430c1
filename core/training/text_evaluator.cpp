#include "training/text_evaluator.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/language/recitation.h"
#include "model/generation.h"
#include "tasks/task_type.h"
#include "training/sampling.h"

namespace netling {
namespace {

// In multiply-adds: about 10 ms for a piece, 80 ms for a look during training, and 160 ms at the
// end.
constexpr double piece_work = 2.5e8;
constexpr double look_work = 2e9;
constexpr double final_training_work = 4e9;

/// With fewer validation characters, the loss can be off by more than 0.1.
constexpr int few_characters = 1'000;

TextScores text_scores(double loss) { return {loss, std::exp(loss)}; }

void note_scores(Report& report) {
  std::vector<std::string>& notes = report.notes;
  const Scores& judged = *report.scores(report.judged_part());
  if (report.train.sampled.is_defined()) {
    notes.push_back(join({"The training scores are of an even sample of ",
                          report.train.characters.value, " characters."}));
  }
  if (!report.validation) {
    notes.emplace_back(
        "No text was held out. The scores are on the training text, and do not show how the model "
        "does on new text.");
  } else if (judged.sampled.is_defined()) {
    notes.push_back(
        join({"Training is not over, so the validation scores are of an even sample of ",
              judged.characters.value, " characters."}));
  } else if (judged.characters < few_characters) {
    notes.push_back(join({"The validation scores rest on only ", judged.characters.value,
                          judged.characters == 1 ? " character" : " characters",
                          ", so they are rough. A longer text gives a better model too."}));
  }
  if (!judged.counting) return;
  report.beats_guessing = judged.loss < judged.counting->characters.loss;
  if (judged.loss >= judged.counting->pairs.loss) {
    notes.push_back(join({"The model is no better than counting ",
                          report.beats_guessing == true ? "pairs of characters." : "characters."}));
  }
}

}  // namespace

TextEvaluator::TextEvaluator(Model& model, const TrainingData& data) : model_(model), data_(data) {
  const Split& split = data.setup.split;
  finals_[0].rows = spread_sample(split.train, std::max(rows_for(final_training_work), 128.0));
  finals_[1].rows = split.validation;
}

double TextEvaluator::rows_for(double work) const {
  return std::max(std::floor(work / row_cost(model_.network().graph().plan)), 4.0);
}

void TextEvaluator::forget() {
  for (Scoring& scoring : finals_) scoring.outcomes = {};
}

void TextEvaluator::score_piece(Scoring& scoring) {
  const std::span<const Row> left = std::span(scoring.rows).subspan(scoring.outcomes.rows.size());
  const auto count = std::min(left.size(), static_cast<std::size_t>(rows_for(piece_work)));
  scoring.outcomes.append(model_.evaluate(data_.encoded, left.first(count), {}));
}

bool TextEvaluator::advance(const TimeLimit& limit) {
  for (Scoring& scoring : finals_) {
    while (!scoring.is_done()) {
      score_piece(scoring);
      if (limit.share_used() >= 1) return !is_finished();
    }
  }
  return false;
}

const CountingLosses& TextEvaluator::counting(Part part) {
  if (!counting_) {
    const Alphabet& alphabet = windows().language().alphabet;
    const PairCounts train(windows().split().train(), alphabet);
    counting_ = {train.losses_on(train),
                 train.losses_on(PairCounts(windows().split().validation(), alphabet))};
  }
  return (*counting_)[static_cast<std::size_t>(part)];
}

Scores TextEvaluator::scores(Part part) {
  if (part == Part::test) {
    refuse(code::bad_argument, {"A text has no test part."}, {"Ask for validation."});
  }
  const std::vector<Row>& all = data_.rows_of(part);
  Scoring look{spread_sample(all, std::max(rows_for(look_work), 16.0))};
  Scoring& scoring = is_trained_ ? finals_[static_cast<std::size_t>(part)] : look;
  while (!scoring.is_done()) score_piece(scoring);

  Scores scores = task_type(Task::language).scores(scoring.outcomes, model_.encoder(), {}, {});
  if (scoring.rows.size() < all.size()) scores.sampled = static_cast<double>(scoring.rows.size());
  const auto [characters, pairs] = counting(part);
  scores.counting = {text_scores(characters), text_scores(pairs)};
  return scores;
}

void TextEvaluator::add_findings(Report& report) {
  note_scores(report);
  if (!std::isfinite(report.train.loss)) return;
  const bool is_list = windows().language().is_list;
  // Running text reads best a little below 1, so that is where people will see it recite.
  GenerateOptions options{.length = is_list ? 1'000 : 500,
                          .temperature = is_list ? 1 : 0.8,
                          .seed = model_.settings().seed};
  if (is_list) options.items = 100;
  const std::string& sample = report.sample.emplace(model_.generate("", options));
  report.recited = std::round(100 * recited_share(sample, windows().split())) / 100;
  if (report.recited < 0.5) return;
  report.notes.push_back(join(
      {"The model mostly recites its training text: ", std::round(100 * report.recited),
       is_list ? "% of the items in a sample are in the list." : "% of a sample is copied from it.",
       " For new text, give it more to learn from, or fewer epochs."}));
}

}  // namespace netling
