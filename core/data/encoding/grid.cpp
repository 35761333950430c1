#include <array>

#include "common/error.h"
#include "data/encoding/matching.h"
#include "data/encoding/state.h"
#include "data/json_fields.h"
#include "data/reading/numbers.h"

namespace netling {
namespace {

constexpr std::string_view axis_schema = R"({"type":"object","required":["column","min","max"],
"properties":{"column":{"type":"string"},"min":{"type":"number"},"max":{"type":"number"}}})";

/// Every feature at the value that `held` gives it, or at its typical one, which for a text is
/// none.
std::vector<FeatureValues> held_values(const Encoder::State& state, const Json* held) {
  std::vector<FeatureValues> values;
  for (const Feature& feature : state.features) {
    FeatureValues& one = values.emplace_back();
    one.owned.push_back(feature.type == ColumnType::text ? no_number : feature.fill);
    one.bags = feature.category_bags;
    one.codes.push_back(feature.categories.empty() ? Distinct::missing : feature.commonest);
  }
  if (held == nullptr || !held->is_object() || held->empty()) return values;
  const Dataset row = read_table(join({"[", held->dump(), "]"}));
  const ColumnFinder finder(row.table());
  Notes unused;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const int found = finder.find(state.features[index].name);
    if (found < 0) continue;
    FeatureValues& given = values[index];
    given = read_feature(state.features[index], row.table(), row.table().columns[found],
                         state.match_case, unused);
    if (!given.borrowed.empty()) given.owned.assign(1, given.borrowed[0]);
    given.borrowed = {};
  }
  return values;
}

}  // namespace

Encoded Encoder::encode_grid(const Json& request) const {
  const auto setting = [&](const char* key, std::string_view schema) {
    const Json* value = field(request, key);
    return resolve_as(code::bad_argument, value != nullptr ? *value : Json(), schema, key);
  };
  const auto size =
      setting("size", R"({"type":"integer","minimum":2,"maximum":1000})").get<std::size_t>();
  std::vector<FeatureValues> values = held_values(*state_, field(request, "held"));
  const std::vector<Row> first_value(size * size);
  for (FeatureValues& one : values) one.picks = first_value;

  std::array<std::vector<Row>, 2> steps{first_value, first_value};
  for (std::size_t side = 0; side < 2; ++side) {
    const char* key = side == 0 ? "x" : "y";
    const Json axis = setting(key, axis_schema);
    const std::string_view name = text_at(axis, "column");
    std::size_t index = 0;
    while (index < values.size() && state_->features[index].name != name) ++index;
    if (index == values.size() || !state_->features[index].is_numeric()) {
      refuse_at(code::unknown_column, {key, ".column"},
                {"the model reads no number column ", in_quotes(name), "."},
                {suggest(name, columns())});
    }
    const double least = number_at(axis, "min");
    const double step = (number_at(axis, "max") - least) / static_cast<double>(size - 1);
    values[index].owned.resize(size);
    for (std::size_t at = 0; at < size; ++at) {
      values[index].owned[at] = least + step * static_cast<double>(at);
    }
    for (std::size_t point = 0; point < size * size; ++point) {
      steps[side][point] = static_cast<Row>(side == 0 ? point % size : point / size);
    }
    values[index].picks = steps[side];
  }
  Encoded encoded;
  encoded.shape = state_->shape;
  encoded.count = size * size;
  encode_features(state_->features, state_->derived, values, encoded);
  return encoded;
}

}  // namespace netling
