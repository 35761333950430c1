#include "training/evaluator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "metrics/label_scores.h"
#include "training/calibration.h"
#include "training/sampling.h"

namespace netling {
namespace {

std::optional<SeasonScores> score_last_season(const Problem& problem, const Outcomes& outcomes) {
  const std::optional<LastSeason> season = problem.last_season(outcomes.rows);
  if (!season) return {};
  const AnswerScores scores = answer_scores(outcomes, season->answers);
  return SeasonScores{scores.accuracy, scores.r2, scores.rmse, scores.mae, season->season};
}

}  // namespace

void Evaluator::forget() {
  is_settled_ = false;
  model_.extras().forget_answers();
  forget_outcomes();
  if (text_) text_->forget();
}

void Evaluator::forget_outcomes() {
  outcomes_ = {};
  block_scores_ = {};
}

std::size_t Evaluator::most_held_rows() const {
  // Few classes take no more memory than the rows' inputs do.
  constexpr std::size_t few_classes = 32;
  constexpr std::size_t most_probabilities = 10'000'000;
  const std::size_t classes = data_.class_rows.size();
  return classes > few_classes ? most_probabilities / classes : 0;
}

Scores Evaluator::trimmed_for_fold(Scores scores) const {
  constexpr std::size_t most_classes = 100;
  if (data_.options.fold && data_.class_rows.size() > most_classes) scores.confusion.reset();
  return scores;
}

void Evaluator::settle(bool is_trained) {
  if (text_) return text_->set_trained(is_trained);
  if (is_settled_) return;
  if (!model_.settings().temperature) {
    model_.set_temperature(1);
    if (is_trained) choose_temperature();
  }
  if (chooses_threshold()) choose_threshold();
  is_settled_ = true;
}

Answering Evaluator::answering(Part part) const {
  Answering how = model_.answering();
  if (part == Part::validation) how.count = rows_.validated;
  return how;
}

Outcomes Evaluator::evaluate(Part part, std::span<const Row> rows, const Answering& how) {
  if (text_) {
    refuse(code::bad_argument, {"A language model has no answer for each row."},
           {"Ask for its scores, or use nextCharacter."});
  }
  Outcomes outcomes = model_.evaluate(data_.encoded_of(part), rows, how);
  require_finite(outcomes.predicted, rows);
  return outcomes;
}

Outcomes& Evaluator::whole(Part part) {
  std::optional<Outcomes>& outcomes = outcomes_[static_cast<std::size_t>(part)];
  if (!outcomes) return outcomes.emplace(evaluate(part, data_.rows_of(part), answering(part)));
  model_.task().decide(outcomes->predicted, model_.decision());
  return *outcomes;
}

Outcomes Evaluator::outcomes(Part part, std::size_t limit) {
  const std::vector<Row>& rows = data_.rows_of(part);
  if (limit == 0 || limit >= rows.size()) return whole(part);
  return evaluate(part, spread_sample(rows, static_cast<double>(limit)), answering(part));
}

Scores Evaluator::scores_of(const Outcomes& outcomes) const {
  const Encoder& encoder = model_.encoder();
  if (!data_.class_rows.empty()) {
    return model_.task().scores(outcomes, encoder, model_.decision(), data_.class_rows);
  }
  if (data_.examples.rebuilds)
    return model_.task().scores(outcomes, encoder, {}, data_.input_means);
  const std::vector<Row>& train = data_.setup.split.train;
  std::vector<double> means(encoder.targets().size());
  for (const Row row : train) {
    for (std::size_t i = 0; i < means.size(); ++i) {
      means[i] += data_.encoded.actual[row * means.size() + i];
    }
  }
  for (double& mean : means) mean /= static_cast<double>(train.size());
  return model_.task().scores(outcomes, encoder, model_.decision(), means);
}

Scores Evaluator::scores(Part part, std::optional<float> threshold) {
  if (text_ && !threshold) return text_->scores(part);
  if (!threshold && are_too_many(data_.rows_of(part).size())) {
    std::optional<Scores>& kept = block_scores_[static_cast<std::size_t>(part)];
    if (!kept) kept = scores_in_blocks(part, data_.rows_of(part));
    return trimmed_for_fold(*kept);
  }
  Outcomes& outcomes = whole(part);
  if (threshold) {
    if ((model_.decision().positive < 0 && !has_several_labels()) || std::isnan(*threshold)) {
      refuse(code::bad_argument, {"A threshold is a number, for two classes or several labels."},
             {}, {"options.threshold"});
    }
    model_.task().decide(outcomes.predicted, {model_.decision().positive, *threshold});
  }
  Scores scores = scores_of(outcomes);
  add_last_season(part, outcomes, scores);
  return trimmed_for_fold(std::move(scores));
}

void Evaluator::add_last_season(Part part, const Outcomes& outcomes, Scores& scores) {
  const Problem& problem = data_.setup.problem;
  if (problem.is_forecast() && part != Part::train && &data_.encoded_of(part) == &data_.encoded) {
    std::optional<SeasonScores>& season = last_seasons_[static_cast<std::size_t>(part)];
    if (!season) season = score_last_season(problem, outcomes);
    scores.last_season = season;
  }
}

Scores Evaluator::sampled_scores(std::size_t rows) {
  Scores scores = are_too_many(rows)
                      ? scores_in_blocks(Part::train, spread_sample(data_.rows_of(Part::train),
                                                                    static_cast<double>(rows)))
                      : scores_of(outcomes(Part::train, rows));
  scores.sampled = static_cast<double>(rows);
  return scores;
}

Curves Evaluator::curves(Part part, const std::optional<std::string>& label) {
  const std::vector<std::string>& labels = model_.encoder().probability_names();
  if (labels.empty()) refuse(code::bad_argument, {"ROC curves need a target with classes."});
  auto chosen = labels.begin() + std::max(model_.decision().positive, 0);
  if (label) {
    chosen = std::ranges::find(labels, *label);
    if (chosen == labels.end()) {
      refuse(code::bad_argument, {"The target has no class \"", *label, "\"."},
             {suggest(*label, labels)}, {"options.label"});
    }
  }
  const auto index = static_cast<int>(chosen - labels.begin());
  if (has_several_labels()) return Curve(as_two_classes(whole(part), index), 1).thinned();
  return Curve(whole(part), index).thinned();
}

void Evaluator::choose_temperature() {
  // Class weights skew the probabilities on purpose.
  if (data_.setup.split.validation.empty() || model_.encoder().probability_names().empty() ||
      !data_.class_weights.empty()) {
    return;
  }
  const float best = has_several_labels()
                         ? label_temperature()
                         : best_temperature(outcomes(Part::validation, most_held_rows()),
                                            model_.network().output_size(), rows_.validated > 1);
  if (best == 1) return;
  model_.set_temperature(best);
  forget_outcomes();
}

bool Evaluator::chooses_threshold() const {
  const Recipe& recipe = model_.settings();
  return !recipe.threshold && !recipe.label_thresholds &&
         (data_.setup.rare_class >= 0 || has_several_labels());
}

std::ptrdiff_t Evaluator::count_rare(std::span<const Row> rows) const {
  return std::ranges::count(rows, data_.setup.rare_class,
                            [&](Row row) { return data_.examples.classes[row]; });
}

bool Evaluator::holds_out_training_rows() const {
  return rows_.validated < model_.members() && !rows_.members.back().held_out.empty();
}

Outcomes Evaluator::threshold_outcomes(std::ptrdiff_t events) {
  Outcomes outcomes;
  // A best F1 among two or three events is chance. On 48 made-up tables with 1 to 5% of events, the
  // training rows' help closed two fifths of the gap to the best F1 that any threshold gives.
  if (events < enough_events) {
    if (holds_out_training_rows()) {
      Answering alone = model_.answering();
      alone.count = 1;
      for (alone.first = rows_.validated; alone.first < model_.members(); ++alone.first) {
        outcomes.append(evaluate(Part::train, rows_.members[alone.first].held_out, alone));
      }
    } else {
      outcomes = whole(Part::train);
    }
  }
  if (!data_.setup.split.validation.empty()) outcomes.append(whole(Part::validation));
  return outcomes;
}

void Evaluator::choose_threshold() {
  if (has_several_labels()) return choose_label_thresholds();
  const int rare = data_.setup.rare_class;
  const Curve curve(threshold_outcomes(count_rare(data_.setup.split.validation)), rare);
  if (curve.positives() == 0) return;
  const float best = curve.best_threshold();
  model_.set_threshold(rare == 1 ? best : std::nextafter(1 - best, 1.0F));
}

std::optional<std::string> Evaluator::threshold_note() const {
  if (!chooses_threshold()) return {};
  if (has_several_labels()) return label_threshold_note();
  const Setup& setup = data_.setup;
  const std::string& label = setup.encoder.labels()[setup.rare_class];
  std::ptrdiff_t count = count_rare(setup.split.validation);
  const char* rows = "validation";
  if (count < enough_events && holds_out_training_rows()) {
    rows = "members' held-out";
    for (const MemberRows& own : std::span(rows_.members).subspan(rows_.validated)) {
      count += count_rare(own.held_out);
    }
  } else if (count < enough_events) {
    rows = setup.split.validation.empty() ? "training" : "training and validation";
    count += count_rare(setup.split.train);
  }
  if (count == 0) {
    return join({"\"", label, "\" is ",
                 count_rare(setup.split.train) == 0
                     ? "only in the test rows, so the model could not learn it."
                     : "in no held-out row, so the threshold stays at 0.5."});
  }
  return join({"\"", label,
               "\" is under 10% of the rows, so the threshold was chosen for its best ",
               "F1 on the ", rows, " rows, which hold ", count, " of it.",
               count < enough_events ? " So few make it rough." : "",
               setup.rare_class == 0 ? " Name it as positive to lead with its scores." : ""});
}

}  // namespace netling
