#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/error.h"
#include "data/categories.h"
#include "data/encoding/bag_features.h"
#include "data/encoding/state.h"
#include "data/language/windows.h"
#include "data/problem/fit_distribution.h"
#include "data/problem/sequence_inputs.h"
#include "data/problem/state.h"
#include "data/problem/text_columns.h"
#include "data/reading/survey.h"

namespace netling {
namespace {

/// Fits the features of one encoder, and gathers what its notes will say.
class FeatureFitter {
 public:
  FeatureFitter(const Table& table, std::span<const Row> rows, bool match_case)
      : table_(&table), rows_(rows), match_case_(match_case) {}

  Feature fit(const ColumnPlan& plan) {
    const Column& column = table_->columns[plan.column];
    Feature feature;
    feature.name = column.name;
    feature.type = plan.type;
    feature.embedding = plan.embedding;
    if (plan.type == ColumnType::text) {
      fit_text(feature, column, plan, rows_);
      return feature;
    }
    feature.convention = convention_as(column, plan.type);
    const std::size_t missing = plan.type == ColumnType::category
                                    ? fit_categories(feature, column, plan)
                                    : fit_numbers(feature, column, plan);
    feature.missing_share = share(missing);
    return feature;
  }

  void add_notes(Notes& notes) const {
    filled_.note(notes, "Missing values are filled in from the training rows: ");
    pulled_.note(notes, "Wild values are read as the nearest ordinary one: ",
                 ". To keep them, set clip (or clipTarget) to false.");
    grouped_.note(notes, "Rare categories get no input of their own: ");
  }

 private:
  [[nodiscard]] double share(std::size_t count) const {
    return static_cast<double>(count) / static_cast<double>(rows_.size());
  }

  /// This and fit_categories() return how many of the rows are missing.
  std::size_t fit_numbers(Feature& feature, const Column& column, const ColumnPlan& plan) {
    const FeatureValues values = planned_numbers(column, plan.type);
    const ScalingFit fit = fit_scaling(values.numbers(), rows_,
                                       {.standardize = plan.standardizes,
                                        .clip = plan.clips,
                                        .keep_clusters = plan.is_target,
                                        .range = plan.range});
    feature.scaling = fit.scaling;
    feature.fill = plan.fill.value_or(plan.fills_with_mean ? fit.mean : fit.median);
    feature.direct = plan.direct;
    feature.periods = plan.periods;
    feature.flags_missing = plan.flags_missing;

    // The notes cover every row, held out or not, since all are encoded.
    std::size_t missing = 0;
    std::size_t wild = 0;
    Row first_wild = 0;
    Row row = 0;
    for (const double number : values.numbers()) {
      if (std::isnan(number)) {
        ++missing;
      } else if (!plan.range && fit.scaling.clipped(number) != number && wild++ == 0) {
        first_wild = row;
      }
      ++row;
    }
    if (missing > 0 && !plan.is_target) filled_.add({missing, " in ", in_quotes(column.name)});
    if (wild > 0) {
      pulled_.add({in_quotes(column.written(first_wild)), " (", table_->place(first_wild), ")",
                   wild > 1 ? join({" and ", wild - 1, " more"}) : "", " in ",
                   in_quotes(column.name)});
    }
    return fit.missing;
  }

  std::size_t fit_categories(Feature& feature, const Column& column, const ColumnPlan& plan) {
    const Distinct values = categories_of(column, plan.match_case);
    const std::vector<std::uint32_t> counts = counts_in(values, rows_);
    const std::size_t present = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    std::size_t others = present;
    std::size_t rare = 0;
    std::string commonest;
    Dictionary keys;
    const auto keep = [&](const std::string& spelling) {
      keys.add(category_key(spelling, plan.match_case));
      if (keys.size() > feature.categories.size()) feature.categories.push_back(spelling);
    };
    if (plan.base) keep(*plan.base);
    const std::size_t most = plan.binary ? 2 : plan.max_categories;
    for (const Row code : commonest_first(counts)) {
      if (counts[code] == 0) break;
      const std::string spelling = column.spelling(values.rows[code]);
      const bool fits = counts[code] >= plan.min_count && keys.size() < most;
      if (fits || commonest.empty() || spelling == plan.base) {
        if (keys.size() < most) keep(spelling);
        others -= counts[code];
        feature.fewest_rows = counts[code];
        if (commonest.empty()) commonest = spelling;
      } else {
        ++rare;
      }
    }
    sort_spellings(feature.categories);

    int next = 0;
    int commonest_slot = Feature::no_slot;
    for (const std::string& spelling : feature.categories) {
      feature.slots.push_back(spelling == plan.base ? Feature::no_slot : next++);
      if (spelling != commonest) continue;
      feature.commonest = static_cast<int>(feature.slots.size()) - 1;
      commonest_slot = feature.slots.back();
    }
    // Without a slot of its own, an unknown value sets no input. With a base that would pass it off
    // as the base, so then it counts as the commonest value, as a missing one does.
    const bool has_others = others >= plan.min_count && !plan.binary;
    feature.other_slot = has_others ? next++ : plan.base ? commonest_slot : Feature::no_slot;
    feature.missing_slot = plan.flags_missing ? next : commonest_slot;
    feature.other_share = share(others);
    if (plan.is_embedded) {
      // The commonest of so many is nothing like a typical value.
      embed_categories(feature, match_case_);
      feature.other_slot = 0;
      feature.missing_slot = plan.flags_missing ? 1 : 0;
    }

    if (const auto missing = std::ranges::count(values.codes, Distinct::missing); missing > 0) {
      filled_.add({missing, " in ", in_quotes(column.name)});
    }
    if (rare > 0) grouped_.add({rare, " in ", in_quotes(column.name)});
    return rows_.size() - present;
  }

  const Table* table_;
  std::span<const Row> rows_;
  bool match_case_;
  Mentions filled_;
  Mentions pulled_;
  Mentions grouped_;
};

void fit_inputs(const Problem::State& problem, std::span<const Row> train, FeatureFitter& fitter,
                Encoder::State& state) {
  for (const ColumnPlan& plan : problem.plans) state.features.push_back(fitter.fit(plan));
  if (problem.may_embed_numbers) fit_distributions(problem, train, state.features);
  state.shape = problem.plans.empty() ? problem.array_shape
                                      : Shape::flat(input_width(state.features, state.derived));
  if (state.shape.size() == 0) {
    refuse(code::bad_data, {"No column has two different values in the training rows, so there "
                            "is nothing to learn from."});
  }
  state.lists = lists_in(problem.table());
  if (problem.plans.empty()) {
    state.array = fit_array_scale(problem.data, train, state.notes);
    if (is_picture(state.shape)) state.picture = problem.data.frame();
  }
}

}  // namespace

Encoder Problem::fit(std::span<const Row> train) const {
  const State& problem = *state_;
  if (problem.windows) return Encoder::of_language(problem.windows->language());
  if (train.empty() || std::ranges::max(train) >= problem.data.rows()) {
    refuse(code::bad_argument, {"An encoder must be fitted on some of the data's rows."});
  }
  const auto state = std::make_shared<Encoder::State>();
  state->task = problem.target.task;
  state->match_case = problem.match_case;
  state->labels = problem.target.labels;
  state->derived = problem.derived;

  FeatureFitter fitter(problem.table(), train, problem.match_case);
  if (problem.reads_sequences) {
    fit_sequence(problem, train, *state);
  } else {
    fit_inputs(problem, train, fitter, *state);
  }

  for (const int index : problem.target.columns) {
    if (state->task == Task::reconstruction) break;  // it only labels the rows
    const Column& column = problem.table().columns[index];
    state->target_names.push_back(column.name);
    if (state->task != Task::regression) {
      Feature& target = state->targets.emplace_back();
      target.name = column.name;
      target.type = ColumnType::category;
      target.convention = column.convention;
      continue;
    }
    ColumnPlan plan;
    plan.column = index;
    plan.type = column.is_numeric() ? column.type : ColumnType::number;
    plan.is_target = true;
    plan.standardizes = problem.target.scales;
    plan.clips = problem.target.clips;
    plan.range = problem.target.range;
    state->targets.push_back(fitter.fit(plan));
  }
  fitter.add_notes(state->notes);
  return Encoder(state);
}

}  // namespace netling
