#include <utility>
#include <vector>

#include "metrics/scores.h"

namespace netling {
namespace {

/// The mean and the deviation of like JSON values, number by number. Text is kept.
std::pair<Json, Json> summarise(const std::vector<const Json*>& each) {
  const Json& first = *each.front();
  if (first.is_number()) {
    std::vector<double> values;
    values.reserve(each.size());
    for (const Json* one : each) values.push_back(*one);
    const Spread spread = spread_of(values);
    return {spread.mean, spread.deviation};
  }
  if (!first.is_structured() || first.empty()) return {first, first};

  std::pair<Json, Json> summary;
  const auto add = [&](const auto& key, const auto& has) {
    std::vector<const Json*> values;
    for (const Json* one : each) {
      if (has(*one)) values.push_back(&(*one)[key]);
    }
    std::tie(summary.first[key], summary.second[key]) = summarise(values);
  };
  for (const Json* one : each) {
    if (one->is_array()) {
      for (std::size_t i = summary.first.size(); i < one->size(); ++i) {
        add(i, [&](const Json& list) { return i < list.size(); });
      }
      continue;
    }
    for (auto entry = one->begin(); entry != one->end(); ++entry) {
      if (summary.first.contains(entry.key())) continue;
      add(entry.key(), [&](const Json& object) { return object.contains(entry.key()); });
    }
  }
  return summary;
}

}  // namespace

Folds fold_scores(std::vector<Scores> each) {
  // By way of JSON, which can be walked without naming a field.
  const Json list = as_json(each);
  std::vector<const Json*> folds;
  for (const Json& scores : list) folds.push_back(&scores);
  const auto [mean, deviation] = summarise(folds);
  return {read_json<Scores>(mean), read_json<Scores>(deviation), std::move(each)};
}

}  // namespace netling
