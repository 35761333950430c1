#include "data/encoding/bag_features.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "data/categories.h"
#include "data/reading/numbers.h"
#include "data/text/vocabulary.h"

namespace netling {

void embed_categories(Feature& feature, bool match_case) {
  const auto bags = std::make_shared<BagList>();
  for (int index = 0; index < std::ssize(feature.categories); ++index) {
    bags->entries.push_back({index, 1});
    bags->close_bag();
  }
  feature.category_bags = bags;
  feature.finder = std::make_shared<CategoryFinder>(feature.categories, match_case, false);
  feature.slots.assign(feature.categories.size(), Feature::no_slot);
}

ColumnTexts::ColumnTexts(const Column& column, const MissingMarks& marks) {
  const bool has_cells = column.cells.size() > 0;
  for (Row row = 0; !has_cells && row < column.numbers.size(); ++row) {
    spelt.add(column.written(row));
  }
  const Cells& cells = has_cells ? column.cells : spelt;
  values = distinct_cells(cells, column.stated.missing ? column.convention.missing : marks);
  texts.reserve(values.size());
  for (const Row row : values.rows) texts.push_back(cells[row]);
}

FeatureValues read_bags(const Feature& feature, const Column& column) {
  if (feature.type == ColumnType::category) {
    return {.codes = match_categories(column, *feature.finder, feature.convention),
            .bags = feature.category_bags};
  }
  ColumnTexts read(column, feature.convention.missing);
  FeatureValues values{.codes = std::move(read.values.codes),
                       .bags = std::make_shared<BagList>(feature.vocabulary->encode(read.texts))};
  values.owned.reserve(values.codes.size());
  for (const std::int32_t code : values.codes) {
    values.owned.push_back(code < 0 ? no_number : text_length_input((*values.bags)[code]));
  }
  return values;
}

double text_length_input(Nonzeros::List bag) {
  return std::log(1 + static_cast<double>(bag.size()));
}

void encode_bags(std::span<const Feature> features, std::span<const FeatureValues> values,
                 Encoded& encoded) {
  for (std::size_t index = 0; index < features.size(); ++index) {
    if (!features[index].has_bags()) continue;
    Bags& bags = encoded.bags.emplace_back();
    const FeatureValues& own = values[index];
    bags.list = own.bags;
    bags.codes.resize(encoded.count);
    for (std::size_t example = 0; example < encoded.count; ++example) {
      bags.codes[example] = own.codes[own.picks.empty() ? example : own.picks[example]];
    }
  }
}

BagInput bag_input(const Feature& feature, int column) {
  const bool is_text = feature.type == ColumnType::text;
  const int known =
      is_text ? feature.vocabulary->size() : static_cast<int>(feature.categories.size());
  return {column, std::max(known, 1),  // no tensor may be empty
          feature.embedding, feature.bag_length, feature.name};
}

}  // namespace netling
