#include <algorithm>
#include <cmath>

#include "data/problem/state.h"

namespace netling {
namespace {

/// How far apart two rows' targets are: 0 or 1 for classes.
double target_gap(Variable target, Row a, Row b) {
  const double gap = std::abs(target[a] - target[b]);
  return target.codes.empty() ? gap : std::min(gap, 1.0);
}

/// Sorted by a column that gives the target away, neighbours have the same target. This compares
/// their gaps with those of neighbours in `sample`, whose order is random.
bool gives_away(const Problem::State& state, Variable target, const Column& column,
                std::span<const Row> sample) {
  std::vector<double> keys;
  keys.reserve(sample.size());
  for (const Row row : sample) {
    const double key = Variable::of(column)[row];
    keys.push_back(std::isnan(key) ? std::numeric_limits<double>::infinity() : key);
  }
  const std::vector<Row> order = rising_order(keys);
  double near = 0;
  double chance = 0;
  std::size_t pairs = 0;
  for (std::size_t at = 1; at < order.size(); ++at) {
    if (!column.is_numeric() && keys[order[at - 1]] != keys[order[at]]) continue;
    near += target_gap(target, sample[order[at - 1]], sample[order[at]]);
    chance += target_gap(target, sample[at - 1], sample[at]);
    ++pairs;
  }
  if (2 * pairs < sample.size()) return false;
  // A tenth of the gaps by chance is an R² of about 0.99.
  if (state.target.task == Task::regression) return near < 0.1 * chance;
  // Numbers must step from each class to the next. Petal width, a strong but honest input to iris,
  // leaves 7% of the gaps.
  if (column.is_numeric())
    near -= static_cast<double>(std::max<std::size_t>(state.target.labels.size(), 2) - 1);
  return chance >= 6 && near <= 0.02 * chance;
}

/// Looks for the target among the sums, differences, products and quotients of a few inputs.
class FormulaSearch {
 public:
  FormulaSearch(Variable target, std::span<const Row> rows)
      : target_(target), rows_(rows.first(std::min<std::size_t>(rows.size(), 200))) {
    std::vector<double> gaps;
    for (std::size_t at = 1; at < rows_.size(); ++at) {
      const double gap = target_gap(target, rows_[at - 1], rows_[at]);
      if (gap > 0) gaps.push_back(gap);
    }
    // Room for the rounding of each cell. A target that seldom changes is matched too easily.
    if (2 * gaps.size() > rows_.size()) tolerance_ = 0.02 * median_of(gaps);
  }

  /// The formula, or nothing.
  [[nodiscard]] std::string find(std::span<const Column* const> inputs) const {
    constexpr std::size_t most_paired = 400;
    constexpr std::size_t most_in_threes = 40;
    inputs = inputs.first(std::min(inputs.size(), most_paired));
    for (const Column* a : inputs) {
      for (const Column* b : inputs) {
        for (const std::string_view sign : {"+", "−", "×", "/"}) {
          if (a != b && fits(*a, sign, *b, nullptr)) return formula(*a, sign, *b);
        }
      }
    }
    inputs = inputs.first(std::min(inputs.size(), most_in_threes));
    for (std::size_t first = 0; first < inputs.size(); ++first) {
      for (const Column* c : inputs.subspan(first + 1)) {
        for (const Column* b : inputs) {
          for (const std::string_view sign : {"+", "−"}) {
            if (b == c || b == inputs[first] || !fits(*inputs[first], sign, *b, c)) continue;
            return join({formula(*inputs[first], sign, *b), " + ", in_quotes(c->name)});
          }
        }
      }
    }
    return {};
  }

 private:
  static std::string formula(const Column& a, std::string_view sign, const Column& b) {
    return join({in_quotes(a.name), " ", sign, " ", in_quotes(b.name)});
  }

  /// Whether `a sign b + c` is the target in nineteen of twenty rows that have them all.
  [[nodiscard]] bool fits(const Column& a, std::string_view sign, const Column& b,
                          const Column* c) const {
    std::size_t hits = 0;
    std::size_t misses = 0;
    for (const Row row : rows_) {
      const double x = a.numbers[row];
      const double y = b.numbers[row];
      const double pair = sign == "+" ? x + y : sign == "−" ? x - y : sign == "×" ? x * y : x / y;
      const double error = std::abs(pair + (c != nullptr ? c->numbers[row] : 0) - target_[row]);
      if (!std::isnan(error)) ++(error < tolerance_ ? hits : misses);
      if (misses > 2 + hits / 10) return false;
    }
    return 2 * hits > rows_.size() && hits >= 19 * misses;
  }

  Variable target_;
  std::span<const Row> rows_;
  double tolerance_ = 0;
};

}  // namespace

void note_leaks(Problem::State& state, const RowSample& train) {
  // A lone input is meant to tell the target.
  if (state.plans.size() < 2 || state.target.rows.size() < few_rows) return;
  constexpr std::string_view advice =
      "A column that gives the target away, and will not be known when predicting, makes the "
      "scores flatter: set it to \"ignore\" under columns.";
  Mentions leaks;
  std::vector<const Column*> numbers;
  for (const ColumnPlan& plan : state.plans) {
    const Column& column = state.table().columns[plan.column];
    if (plan.column == state.time) continue;  // a steady trend is no leak
    if (column.is_numeric()) numbers.push_back(&column);
    if (std::ranges::any_of(train.targets(), [&](Variable target) {
          return gives_away(state, target, column, train.rows_for(0));
        })) {
      leaks.add({in_quotes(column.name)});
    }
  }
  leaks.note(state.notes, "A possible leak: the target can be told almost exactly from ",
             join({" alone. ", advice}));
  if (leaks.count() > 0) return;
  for (std::size_t at = 0; at < train.targets().size(); ++at) {
    // A total of a few whole numbers is taken for classes.
    const Column& target = state.table().columns[state.target.columns[at]];
    if (!target.is_numeric() || target.distinct <= 2) continue;
    const std::string formula = FormulaSearch(Variable::of(target), train.rows()).find(numbers);
    if (formula.empty()) continue;
    add_note(state.notes, {"A possible leak: the target ", in_quotes(target.name), " is ", formula,
                           ". ", advice});
    return;
  }
}

}  // namespace netling
