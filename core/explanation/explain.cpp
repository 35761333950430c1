#include "explanation/explain.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "data/encoding/state.h"
#include "explanation/row_weights.h"

namespace netling {
namespace {

std::size_t usual_output(const Predictions& predictions, std::size_t row,
                         const Decision& decision) {
  if (decision.positive >= 0) return decision.positive;
  if (predictions.probabilities.empty()) return 0;
  const auto own =
      std::span(predictions.probabilities).subspan(row * predictions.width, predictions.width);
  return std::ranges::max_element(own) - own.begin();
}

}  // namespace

std::optional<std::size_t> asked_output(const Encoder& encoder, const ExplainOptions& options) {
  const bool has_labels = !encoder.probability_names().empty();
  const char* const key = has_labels ? "label" : "target";
  if (has_labels ? options.target : options.label) {
    refuse(code::bad_argument, {"This model predicts ", has_labels ? "classes." : "numbers."},
           {"Name a ", key, ", or leave the option out."},
           {"options.", has_labels ? "target" : "label"});
  }
  const std::optional<std::string>& name = has_labels ? options.label : options.target;
  if (!name) return {};
  const std::vector<std::string>& names = answer_names(encoder);
  const auto found = std::ranges::find(names, *name);
  if (found == names.end()) {
    refuse(code::bad_argument, {"The model has no ", key, " ", in_quotes(*name), "."},
           {suggest(*name, names)}, {"options.", key});
  }
  return found - names.begin();
}

Explainer::Explainer(Model& model, const Dataset& data, const ExplainOptions& options)
    : model_(model),
      background_(background_of(model)),
      asked_(asked_output(model.encoder(), options)),
      rows_(model.encoder().encode(data).count),
      source_(model.encoder(), data),
      mixer_(model, model.answering()) {}

void Explainer::begin_row() {
  row_ = source_.table({&next_row_, 1});
  FeatureRows all = background_;
  all.append(row_, 0);
  mixer_.load(std::move(all));
  std::vector<Swap> unchanged;
  for (Row row = 0; row <= background_.rows; ++row) unchanged.push_back({0, row, row});
  const Predictions predictions = mixer_.answer(unchanged).predicted;
  require_finite(predictions, std::vector(unchanged.size(), next_row_));

  output_ = asked_.value_or(usual_output(predictions, background_.rows, model_.decision()));
  std::vector<double> answers(unchanged.size());
  for (std::size_t at = 0; at < answers.size(); ++at)
    answers[at] = answer_at(predictions, at, output_);
  open_ = {};
  (predictions.probabilities.empty() ? open_.target : open_.label) =
      answer_names(model_.encoder())[output_];
  open_.value = answers.back();
  const std::vector<double>& typical = model_.extras().typical;
  std::vector<double> weights =
      row_weights(std::span(answers).first(background_.rows),
                  typical.empty() ? std::nullopt : std::optional(typical[output_]));
  open_.base = std::inner_product(weights.begin(), weights.end(), answers.begin(), 0.0);
  columns_.emplace(mixer_, output_, std::move(answers), std::move(weights));
}

void Explainer::finish_columns(const ColumnGame& game) {
  Predictions values;
  values.values = game.values();
  values.width = values.values.size();
  require_finite(values, {&next_row_, 1});
  const std::vector<Feature>& features = model_.encoder().state().features;
  for (std::size_t at = 0; at < features.size(); ++at) {
    open_.contributions.items.emplace_back(features[at].name, values.values[at]);
  }
}

void Explainer::begin_words(std::size_t first) {
  const std::vector<Feature>& features = model_.encoder().state().features;
  for (text_column_ = first; text_column_ < features.size(); ++text_column_) {
    if (!features[text_column_].vocabulary) continue;
    words_.emplace(model_, row_, text_column_, source_.text(text_column_, next_row_), output_,
                   open_.value);
    return;
  }
  words_.reset();
  finished_.push_back(std::move(open_));
  ++next_row_;
}

bool Explainer::step() {
  if (columns_) {
    if (columns_->step()) return true;
    finish_columns(*columns_);
    columns_.reset();
    begin_words(0);
  } else if (words_) {
    if (words_->step()) return true;
    if (!open_.words) open_.words.emplace();
    open_.words->items.emplace_back(model_.encoder().state().features[text_column_].name,
                                    words_->values());
    begin_words(text_column_ + 1);
  } else if (next_row_ < rows_) {
    begin_row();
  }
  return next_row_ < rows_;
}

double Explainer::share_done() const {
  const double open = columns_ ? columns_->share_done() : words_ ? 1 : 0;
  return (next_row_ + open) / static_cast<double>(rows_);
}

std::vector<Explanation> Explainer::take() { return std::exchange(finished_, {}); }

std::vector<Explanation> explain(Model& model, const Dataset& data, const ExplainOptions& options) {
  Explainer explainer(model, data, options);
  while (explainer.step()) {
  }
  return explainer.take();
}

}  // namespace netling
