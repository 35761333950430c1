#include "model/background.h"

#include <cmath>
#include <optional>

#include "common/fields.h"
#include "common/limits.h"
#include "data/categories.h"
#include "data/encoding/state.h"
#include "data/reading/numbers.h"
#include "data/text/vocabulary.h"
#include "model/extras.h"

namespace netling {
namespace {

/// A number from `least` to `most`, which is whole if `is_index`.
double background_number(const Json& cell, double least, double most, bool is_index) {
  const auto number = cell.get<double>();
  expect_in_part(number >= least && number <= most && (!is_index || number == std::trunc(number)),
                 "background");
  return number;
}

void read_background_cell(const Json& cell, const Feature& feature, FeatureColumn& column) {
  if (feature.type == ColumnType::text) {
    if (cell.is_null()) return append_missing_text(column);
    std::vector<int> terms;
    for (const Json& term : cell.get_ref<const Json::array_t&>()) {
      const int least = terms.empty() ? 0 : terms.back() + 1;
      terms.push_back(
          static_cast<int>(background_number(term, least, feature.vocabulary->size() - 1, true)));
    }
    append_terms(column, feature, terms);
  } else if (cell.is_null()) {
    column.values.push_back(no_number);
  } else if (feature.is_numeric()) {
    column.values.push_back(
        background_number(cell, -2 * limits::number, 2 * limits::number, false));
  } else {
    const auto last = static_cast<double>(feature.categories.size()) - 1;
    column.values.push_back(background_number(cell, unknown_category, last, true));
  }
}

}  // namespace

void append_terms(FeatureColumn& column, const Feature& feature, std::span<const int> terms) {
  std::vector<Nonzeros::Entry> bag;
  bag.reserve(terms.size());
  for (const int term : terms) bag.push_back({term, 0});
  feature.vocabulary->weigh(bag);
  column.append_text(bag);
}

void append_missing_text(FeatureColumn& column) {
  column.values.push_back(no_number);
  column.terms.close_bag();
}

bool can_have_background(const Encoder& encoder) {
  return !encoder.state().features.empty() && !encoder.shape().is_sequence() &&
         encoder.task() != Task::reconstruction;
}

FeatureRows typical_row(const Encoder& encoder) {
  FeatureRows row{1, {}};
  for (const Feature& feature : encoder.state().features) {
    FeatureColumn& column = row.columns.emplace_back();
    if (feature.type == ColumnType::text) {
      append_missing_text(column);
    } else if (feature.is_numeric()) {
      column.values.push_back(feature.fill);
    } else {
      column.values.push_back(feature.categories.empty() ? no_number : feature.commonest);
    }
  }
  return row;
}

Json write_background(const FeatureRows& background, const Encoder& encoder) {
  Json columns = Json::array();
  for (std::size_t at = 0; at < background.columns.size(); ++at) {
    const FeatureColumn& column = background.columns[at];
    Json& cells = columns.emplace_back(Json::array());
    for (std::size_t row = 0; row < background.rows; ++row) {
      if (std::isnan(column.values[row])) {
        cells.push_back(nullptr);
      } else if (encoder.state().features[at].type == ColumnType::text) {
        Json& terms = cells.emplace_back(Json::array());
        for (const Nonzeros::Entry entry : column.terms[row]) terms.push_back(entry.index);
      } else {
        cells.push_back(as_json(column.values[row]));
      }
    }
  }
  return columns;
}

FeatureRows read_background(const Json& json, const Encoder& encoder) {
  const std::vector<Feature>& features = encoder.state().features;
  expect_in_part(json.is_array() && can_have_background(encoder) && json.size() == features.size(),
                 "background");
  FeatureRows background{json[0].size(), std::vector<FeatureColumn>(features.size())};
  expect_in_part(background.rows > 0 && background.rows <= background_rows, "background");
  for (std::size_t at = 0; at < features.size(); ++at) {
    expect_in_part(json[at].is_array() && json[at].size() == background.rows, "background");
    for (const Json& cell : json[at]) {
      read_background_cell(cell, features[at], background.columns[at]);
    }
  }
  return background;
}

}  // namespace netling
