#include "data/encoding/plain_names.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "common/error.h"
#include "data/encoding/state.h"
#include "data/reading/lists.h"
#include "data/reading/plain_rows.h"
#include "data/reading/records.h"
#include "data/store.h"

namespace netling {
namespace {

bool all_start_with(std::span<const Feature> features, std::string_view start) {
  return !features.empty() && std::ranges::all_of(features, [&](const Feature& feature) {
    return feature.name.starts_with(start);
  });
}

/// What a bare list holds: each number of the one list that the model reads, used or not, or else
/// the model's columns.
std::vector<std::string> names_in_order(const Encoder::State& encoder) {
  std::vector<std::string> names;
  for (const ListLength& list : encoder.lists) {
    if (!all_start_with(encoder.features, list.name + "[")) continue;
    for (std::size_t at = 0; at < list.length; ++at) names.push_back(part_name(list.name, at));
    return names;
  }
  for (const Feature& feature : encoder.features) names.push_back(feature.name);
  return names;
}

void name_by_order(const Encoder::State& encoder, Table& table) {
  std::vector<std::string> names = names_in_order(encoder);
  const std::size_t given = table.columns.size();
  if (given != names.size() && given != names.size() + encoder.target_names.size()) {
    Mentions wanted;
    for (const std::string& name : names) wanted.add({in_quotes(name)});
    refuse(code::unknown_column,
           {"A row has ", counted(given, "value"), ", but the model reads ", names.size(), ": ",
            wanted.text(), "."},
           {"Give them in that order, or as an object by name."});
  }
  names.insert(names.end(), encoder.target_names.begin(), encoder.target_names.end());
  for (std::size_t at = 0; at < given; ++at) table.columns[at].name = names[at];
  add_note(table.notes, {"Matched each list's values to the model's columns by their order."});
}

/// Whether most training rows lacked each key, as with the words of a text.
bool are_usually_absent(std::span<const Feature> features) {
  return std::ranges::all_of(features, [](const Feature& feature) {
    return feature.type == ColumnType::number && feature.fill == 0;
  });
}

/// Makes 0 of the absent numbers of one side. Unless it `may_lack_all`, a table without any of its
/// keys stays as it is, to be refused.
void add_zeros(std::span<const Feature> features, bool may_lack_all, Table& table) {
  std::vector<int> places;
  const ColumnFinder finder(table);
  for (const Feature& feature : features) places.push_back(finder.find(feature.name));
  if (std::ranges::max(places) < 0 && !may_lack_all) return;
  for (std::size_t at = 0; at < features.size(); ++at) {
    const Feature& feature = features[at];
    // Where training filled in missing numbers, so does predicting.
    if (feature.convention.type != ColumnType::number || feature.convention.is_version_1 ||
        feature.missing_share > 0) {
      continue;
    }
    std::vector<double> numbers(table.rows);
    if (places[at] >= 0) {
      const Column& given = table.columns[places[at]];
      const bool has_only_numbers = given.type == ColumnType::number && given.json_numbers;
      if (given.missing == 0 || (!has_only_numbers && given.missing < table.rows)) continue;
      for (Row row = 0; has_only_numbers && row < table.rows; ++row) {
        if (!std::isnan(given.numbers[row])) numbers[row] = given.numbers[row];
      }
    }
    (places[at] < 0 ? table.columns.emplace_back() : table.columns[places[at]]) =
        from_numbers({&feature.name, 1}, numbers).table().columns[0];
  }
}

}  // namespace

Dataset under_plain_names(const Encoder::State& encoder, const Dataset& data) {
  const bool reads_by_place = std::ranges::all_of(encoder.features, is_place_name, &Feature::name);
  const bool goes_by_order = !reads_by_place && data.table().is_bare_lists;
  const bool reads_keys = all_start_with(encoder.features, input_keys);
  const bool gives_keys = all_start_with(encoder.targets, output_keys);
  if (!goes_by_order && !reads_keys && !gives_keys) return data;

  const auto store = std::make_shared<Dataset::Store>();
  Table& table = store->table = data.table();
  table.notes = data.notes();
  if (goes_by_order) name_by_order(encoder, table);
  table.is_bare_lists = false;
  const auto is_key = [](const Column& column) { return column.name.starts_with(input_keys); };
  if (reads_keys && std::ranges::none_of(table.columns, is_key)) {
    for (Column& column : table.columns) column.name.insert(0, input_keys);
  }
  if (reads_keys) {
    const bool has_counts = std::ranges::all_of(table.columns, &Column::json_numbers);
    add_zeros(encoder.features, has_counts && are_usually_absent(encoder.features), table);
  }
  if (gives_keys) add_zeros(encoder.targets, false, table);
  return Dataset(store);
}

}  // namespace netling
