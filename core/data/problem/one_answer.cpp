#include "data/problem/one_answer.h"

#include <algorithm>
#include <array>
#include <span>

#include "common/limits.h"
#include "common/text.h"
#include "data/json_fields.h"

namespace netling {
namespace {

/// The units of the last stated layer.
double stated_outputs(const Json& recipe) {
  const std::span<const Json> layers = list_at(recipe, "layers");
  return layers.empty() ? 1 : number_at(layers.back(), "units", 1);
}

}  // namespace

std::vector<std::string> classes_beside(const std::string& answer, const Json& recipe) {
  const double outputs = std::clamp<double>(stated_outputs(recipe), 2, limits::categories);
  std::vector<std::string> numbers(static_cast<std::size_t>(outputs));
  for (std::size_t label = 0; label < numbers.size(); ++label) numbers[label] = join({label});
  if (std::ranges::count(numbers, answer) > 0) return numbers;

  constexpr std::array<std::array<const char*, 2>, 2> pairs{{{"no", "yes"}, {"false", "true"}}};
  for (const auto& [no, yes] : pairs) {
    if (folded(answer) == no) return {answer, yes};
    if (folded(answer) == yes) return {no, answer};
  }
  return {};
}

bool is_value_to_reach(const Column& target, const Json& recipe) {
  return target.is_numeric() && stated_outputs(recipe) == 1;
}

}  // namespace netling
