#include "explanation/dependence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/error.h"
#include "data/encoding/state.h"
#include "explanation/mixer.h"

namespace netling {
namespace {

/// Over the background's range, which leaves out the rarest ends. Counts get their whole numbers.
std::vector<double> number_points(const Feature& feature, const FeatureColumn& background) {
  constexpr double most_steps = 40;
  const std::vector<double> present = present_numbers(background.values);
  double least = feature.scaling.min;
  double most = feature.scaling.max;
  if (count_distinct(present) > 1) {
    least = std::ranges::min(present);
    most = std::ranges::max(present);
  }
  const auto is_whole = [](double number) { return number == std::trunc(number); };
  const bool counts = is_whole(least) && is_whole(most) && most - least <= most_steps &&
                      std::ranges::all_of(present, is_whole);
  const double steps = counts || least == most ? most - least : most_steps;
  std::vector<double> points{least};
  for (int step = 1; step <= steps; ++step) points.push_back(least + (most - least) * step / steps);
  return points;
}

/// The codes of all categories or, of many, those that are commonest in the background.
std::vector<double> category_points(const Feature& feature, const FeatureColumn& background) {
  constexpr std::size_t most = 24;
  std::vector<std::uint32_t> counts(feature.categories.size());
  for (const double code : background.values) {
    if (code >= 0) ++counts[static_cast<std::size_t>(code)];
  }
  std::vector<Row> codes = commonest_first(counts);
  codes.resize(std::min(codes.size(), most));
  std::ranges::sort(codes);
  return {codes.begin(), codes.end()};
}

std::size_t followed_column(const Encoder& encoder, std::string_view name) {
  const std::vector<std::string> names = encoder.columns();
  const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (index == names.size()) {
    refuse(code::unknown_column, {"The model reads no column ", in_quotes(name), "."},
           {suggest(name, names)}, {"column"});
  }
  if (encoder.state().features[index].type == ColumnType::text) {
    refuse(code::bad_argument, {in_quotes(name), " is a text, which has no values to go along."},
           {"Explain a row to see its words."}, {"column"});
  }
  return index;
}

}  // namespace

Dependence dependence(Model& model, std::string_view name) {
  const Encoder& encoder = model.encoder();
  const FeatureRows background = background_of(model);
  const std::size_t column = followed_column(encoder, name);
  const Feature& feature = encoder.state().features[column];
  const std::vector<double> points =
      (feature.is_numeric() ? number_points : category_points)(feature, background.columns[column]);

  Dependence result;
  if (feature.is_numeric()) {
    result.values = points;
  } else {
    result.categories.emplace();
    for (const double code : points) {
      result.categories->push_back(feature.categories[static_cast<std::size_t>(code)]);
    }
  }
  for (const std::string& answer : answer_names(encoder))
    result.answers.push_back({answer, {}, {}, {}});

  // After the background comes one row for each point, which lends only that cell.
  FeatureRows rows = background;
  for (const double point : points) {
    rows.append(background, 0);
    rows.columns[column].values.back() = point;
  }
  Mixer mixer(model, model.answering());
  mixer.load(std::move(rows));
  const std::size_t count = background.rows;
  std::vector<Swap> swaps(count);
  std::vector<double> answers(count);
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (Row row = 0; row < count; ++row) {
      swaps[row] = {static_cast<int>(column), row, static_cast<Row>(count + point)};
    }
    const Predictions predictions = mixer.answer(swaps).predicted;
    require_finite(predictions, std::vector<Row>(count));
    for (std::size_t output = 0; output < result.answers.size(); ++output) {
      for (std::size_t row = 0; row < count; ++row)
        answers[row] = answer_at(predictions, row, output);
      std::ranges::sort(answers);
      DependenceCurve& curve = result.answers[output];
      curve.mean.push_back(std::reduce(answers.begin(), answers.end()) /
                           static_cast<double>(count));
      curve.low.push_back(answers[count / 10]);
      curve.high.push_back(answers[count - 1 - count / 10]);
    }
  }
  return result;
}

}  // namespace netling
