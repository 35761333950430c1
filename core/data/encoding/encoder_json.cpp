#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/fields.h"
#include "common/limits.h"
#include "data/encoding/bag_features.h"
#include "data/encoding/state.h"
#include "data/json_fields.h"
#include "data/language/alphabet.h"
#include "data/reading/dates.h"
#include "data/reconstruction/rebuilt_rows.h"
#include "data/sequences/characters.h"
#include "data/sequences/steps.h"
#include "data/store.h"
#include "data/text/vocabulary.h"

namespace netling {
namespace {

constexpr std::array term_keys{"words", "pairs", "runs"};

/// Version 1 had no `cells`, and only `decimal`, `dateOrder` and `unit` of the rest.
void put_convention(Json& json, const Convention& convention) {
  if (!convention.is_version_1) put_text(json, "cells", type_name(convention.type));
  if (convention.missing) put_texts(json, "missing", *convention.missing);
  if (convention.type == ColumnType::category) return;
  put_text(json, "decimal", {&convention.decimal, 1});
  if (convention.date_order != DateOrder::unknown) {
    put_text(json, "dateOrder", order_name(convention.date_order));
  }
  if (convention.type == ColumnType::date) put_number(json, "firstYear", convention.first_year);
  if (!convention.unit.empty()) put_text(json, "unit", convention.unit);
  if (!convention.sign.empty()) put_text(json, "sign", convention.sign);
  if (convention.is_mixed) put_flag(json, "mixed", true);
  if (convention.credit != 0) put_number(json, "credit", convention.credit);
}

Json distribution_json(const Distribution& distribution) {
  Json json;
  put_number(json, "median", distribution.median);
  put_number(json, "spread", distribution.spread);
  if (!distribution.is_embedded) return json;
  put_numbers(json, "quantiles", distribution.quantiles);
  put_numbers(json, "exact", distribution.exact);
  return json;
}

Json feature_json(const Feature& feature) {
  Json json;
  put_text(json, "name", feature.name);
  put_text(json, "type", type_name(feature.type));
  put_number(json, "missingShare", feature.missing_share);
  put_convention(json, feature.convention);
  if (feature.fewest_rows > 0) put_number(json, "fewestRows", feature.fewest_rows);
  if (const auto& set = feature.characters) {
    put_numbers(json, "codePoints",
                std::vector<double>(set->characters.begin(), set->characters.end()));
    put_number(json, "maxLength", set->max_length);
    put_number(json, "meanLength", set->mean_length);
    return json;
  }
  if (feature.has_bags()) {
    put_number(json, "width", feature.embedding.width);
    put_number(json, "dropout", feature.embedding.dropout);
  }
  if (feature.vocabulary) {
    for (const Term::Kind kind : Term::kinds) {
      put_texts(json, term_keys[kind], feature.vocabulary->terms(kind));
    }
    put_numbers(json, "weights", feature.vocabulary->weights());
    put_number(json, "meanTerms", feature.bag_length);
    put_number(json, "otherShare", feature.other_share);
  }
  if (feature.type == ColumnType::category) {
    put_texts(json, "categories", feature.categories);
    if (!feature.has_bags()) {
      put_numbers(json, "slots", std::vector<double>(feature.slots.begin(), feature.slots.end()));
    }
    put_number(json, "otherSlot", feature.other_slot);
    put_number(json, "missingSlot", feature.missing_slot);
    put_number(json, "commonest", feature.commonest);
    put_number(json, "otherShare", feature.other_share);
    return json;
  }
  put_number(json, "fill", feature.fill);
  const Scaling& scaling = feature.scaling;
  put_number(json, "min", scaling.min);
  put_number(json, "max", scaling.max);
  if (scaling.clips) {
    put_number(json, "low", scaling.low);
    put_number(json, "high", scaling.high);
  }
  put_number(json, "center", scaling.center);
  put_number(json, "scale", scaling.scale);
  put_flag(json, "direct", feature.direct);
  put_numbers(json, "periods", feature.periods);
  put_flag(json, "flagMissing", feature.flags_missing);
  if (feature.distribution) put(json, "distribution", distribution_json(*feature.distribution));
  return json;
}

Json features_json(std::span<const Feature> features) {
  Json list = Json::array();
  for (const Feature& feature : features) list.push_back(feature_json(feature));
  return list;
}

void expect_in_encoder(bool holds, std::string_view what) {
  if (!holds) {
    refuse(code::bad_model,
           {"The model file is damaged: its encoder has no valid \"", what, "\"."});
  }
}

/// Reads the keys of one stored object, refusing any that is absent or out of range.
class StoredObject {
 public:
  explicit StoredObject(const Json& json) : json_(&json) {}

  /// Stored numbers can reach a few times the largest that a table may hold.
  static constexpr double largest = 100 * limits::number;

  static double number_in(const Json& value, std::string_view key, double least, double most) {
    expect_in_encoder(value.is_number(), key);
    const auto number = value.get<double>();
    expect_in_encoder(number >= least && number <= most, key);
    return number;
  }

  [[nodiscard]] double number(std::string_view key, double least = -largest,
                              double most = largest) const {
    return number_in(at(key), key, least, most);
  }

  [[nodiscard]] int whole(std::string_view key, int least, int most) const {
    return static_cast<int>(number(key, least, most));
  }

  [[nodiscard]] bool flag(std::string_view key) const {
    expect_in_encoder(at(key).is_boolean(), key);
    return flag_at(*json_, key);
  }

  /// With `choices`, one of those space-separated words.
  [[nodiscard]] std::string_view text(std::string_view key, std::string_view choices = {}) const {
    expect_in_encoder(at(key).is_string(), key);
    expect_in_encoder(choices.empty() || is_one_of(text_at(*json_, key), choices), key);
    return text_at(*json_, key);
  }

  [[nodiscard]] std::span<const Json> list(std::string_view key, std::size_t longest) const {
    expect_in_encoder(at(key).is_array() && at(key).size() <= longest, key);
    return list_at(*json_, key);
  }

  /// Texts of which no two are the same, unless they `may_repeat`.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key,
                                               std::size_t most = limits::column_categories,
                                               bool may_repeat = false) const {
    std::vector<std::string> all;
    Dictionary seen;
    for (const Json& item : list(key, most)) {
      expect_in_encoder(item.is_string(), key);
      seen.add(all.emplace_back(text_of(item)));
    }
    expect_in_encoder(may_repeat || seen.size() == all.size(), key);
    return all;
  }

  [[nodiscard]] bool has(std::string_view key) const { return field(*json_, key) != nullptr; }

 private:
  [[nodiscard]] const Json& at(std::string_view key) const {
    const Json* value = field(*json_, key);
    expect_in_encoder(value != nullptr, key);
    return *value;
  }

  const Json* json_;
};

Convention convention_from(const StoredObject& stored, ColumnType type) {
  Convention convention;
  convention.is_version_1 = !stored.has("cells");
  convention.type =
      convention.is_version_1 ? type : type_named(stored.text("cells", "number category date"));
  const ColumnType own = type == ColumnType::text ? ColumnType::category : type;
  expect_in_encoder(type == ColumnType::category || convention.type == own, "cells");
  if (stored.has("missing"))
    convention.missing = stored.texts("missing", limits::column_categories, true);
  if (convention.type == ColumnType::category) return convention;
  convention.decimal = stored.text("decimal", ". ,")[0];
  if (stored.has("dateOrder")) {
    convention.date_order = order_named(stored.text("dateOrder", "dmy mdy ymd"));
  }
  if (stored.has("firstYear")) convention.first_year = stored.whole("firstYear", 1900, 1999);
  if (stored.has("unit")) convention.unit = stored.text("unit");
  if (stored.has("sign")) convention.sign = stored.text("sign");
  if (stored.has("mixed")) convention.is_mixed = stored.flag("mixed");
  if (stored.has("credit")) convention.credit = stored.whole("credit", -1, 1);
  return convention;
}

Distribution distribution_from(const Json& json) {
  const StoredObject stored(json);
  Distribution distribution{.median = stored.number("median"),
                            .spread = stored.number("spread", 0),
                            .is_embedded = stored.has("quantiles")};
  if (!distribution.is_embedded) return distribution;
  const auto rising = [&](std::string_view key, std::size_t longest) {
    std::vector<double> numbers;
    for (const Json& item : stored.list(key, longest)) {
      const double least = numbers.empty() ? -StoredObject::largest : numbers.back();
      numbers.push_back(StoredObject::number_in(item, key, least, StoredObject::largest));
    }
    return numbers;
  };
  distribution.quantiles = rising("quantiles", Distribution::most_quantiles);
  distribution.exact = rising("exact", Distribution::most_exact);
  return distribution;
}

Vocabulary vocabulary_from(const StoredObject& stored) {
  Vocabulary::Terms terms;
  std::size_t count = 0;
  for (const Term::Kind kind : Term::kinds) {
    terms[kind] = stored.texts(term_keys[kind], limits::terms - count);
    count += terms[kind].size();
  }
  std::vector<double> weights;
  for (const Json& weight : stored.list("weights", count)) {
    weights.push_back(StoredObject::number_in(weight, "weights", 1e-3, 1e3));
  }
  expect_in_encoder(weights.size() == count, "weights");
  return {std::move(terms), std::move(weights)};
}

CharacterSet characters_from(const StoredObject& stored) {
  CharacterSet set{{},
                   stored.whole("maxLength", 1, limits::text_characters),
                   stored.number("meanLength", 1, limits::text_characters)};
  for (const Json& item : stored.list("codePoints", limits::column_categories)) {
    const double least = set.characters.empty() ? 0 : set.characters.back() + 1;
    set.characters +=
        static_cast<char32_t>(StoredObject::number_in(item, "codePoints", least, 0x10ffff));
  }
  return set;
}

Json steps_json(const StepScale& steps) {
  Json json;
  put_numbers(json, "centers", steps.centers);
  put_numbers(json, "scales", steps.scales);
  put_number(json, "meanLength", steps.mean_length);
  return json;
}

StepScale steps_from(const StoredObject& stored, Shape shape) {
  const auto numbers = [&](std::string_view key, double least) {
    std::vector<double> all;
    for (const Json& item : stored.list(key, shape.channels)) {
      all.push_back(StoredObject::number_in(item, key, least, StoredObject::largest));
    }
    expect_in_encoder(std::ssize(all) == shape.channels, key);
    return all;
  };
  return {numbers("centers", -StoredObject::largest),
          numbers("scales", std::numeric_limits<double>::denorm_min()),
          stored.number("meanLength", 1, shape.steps)};
}

void read_categories(const StoredObject& stored, bool match_case, Feature& feature) {
  const bool is_embedded = feature.embedding.width > 0;
  feature.categories = stored.texts(
      "categories", is_embedded ? limits::embedded_categories : limits::column_categories);
  const auto count = static_cast<int>(feature.categories.size());
  if (is_embedded) {
    embed_categories(feature, match_case);
  } else {
    for (const Json& slot : stored.list("slots", limits::column_categories)) {
      feature.slots.push_back(static_cast<int>(StoredObject::number_in(slot, "slots", -1, count)));
    }
  }
  expect_in_encoder(feature.slots.size() == feature.categories.size(), "slots");
  const int last_slot = is_embedded ? 1 : count + 1;
  feature.other_slot = stored.whole("otherSlot", -1, last_slot);
  feature.missing_slot = stored.whole("missingSlot", -1, last_slot);
  feature.commonest = stored.whole("commonest", 0, std::max(count - 1, 0));
  feature.other_share = stored.number("otherShare", 0, 1);
}

Feature feature_from(const Json& json, bool match_case) {
  const StoredObject stored(json);
  Feature feature;
  feature.name = stored.text("name");
  feature.type = type_named(stored.text("type", "number category date text"));
  feature.missing_share = stored.number("missingShare", 0, 1);
  feature.convention = convention_from(stored, feature.type);
  if (stored.has("fewestRows")) feature.fewest_rows = stored.whole("fewestRows", 1, limits::rows);
  if (feature.type == ColumnType::text && stored.has("codePoints")) {
    feature.characters = std::make_shared<CharacterSet>(characters_from(stored));
    feature.direct = false;
    return feature;
  }
  if (feature.type == ColumnType::text || stored.has("width")) {
    feature.embedding = {stored.whole("width", 1, limits::embedding_width),
                         stored.number("dropout", 0, 0.95)};
  }
  if (feature.type == ColumnType::category) {
    read_categories(stored, match_case, feature);
    return feature;
  }
  if (feature.type == ColumnType::text) {
    feature.vocabulary = std::make_shared<Vocabulary>(vocabulary_from(stored));
    feature.bag_length = stored.number("meanTerms", 0, limits::terms);
    feature.other_share = stored.number("otherShare", 0, 1);
  }
  feature.fill = stored.number("fill");
  Scaling& scaling = feature.scaling;
  scaling.min = stored.number("min");
  scaling.max = stored.number("max", scaling.min);
  scaling.clips = stored.has("low");
  if (scaling.clips) {
    scaling.low = stored.number("low");
    scaling.high = stored.number("high", scaling.low);
  }
  scaling.center = stored.number("center");
  scaling.scale = stored.number("scale", std::numeric_limits<double>::denorm_min());
  feature.direct = stored.flag("direct");
  for (const Json& period : stored.list("periods", 3)) {
    feature.periods.push_back(StoredObject::number_in(period, "periods", 1, 366));
  }
  feature.flags_missing = stored.flag("flagMissing");
  if (const Json* distribution = field(json, "distribution")) {
    expect_in_encoder(feature.direct, "distribution");
    feature.distribution = distribution_from(*distribution);
  }
  return feature;
}

Derived derived_from(const Json& json, std::span<const Feature> features) {
  const StoredObject stored(json);
  const int last = static_cast<int>(features.size()) - 1;
  const Derived derived{derived_named(stored.text("type", "square product sine")),
                        stored.whole("first", 0, last), stored.whole("second", 0, last),
                        stored.number("frequency")};
  expect_in_encoder(features[derived.first].is_numeric() && features[derived.second].is_numeric(),
                    "derived");
  return derived;
}

/// What a table is encoded to. A column that is read by its characters stands alone.
Shape shape_of_columns(const Encoder::State& state) {
  for (const Feature& feature : state.features) {
    if (!feature.characters) continue;
    expect_in_encoder(state.features.size() == 1, "columns");
    return Shape::sequence(feature.characters->max_length, 1);
  }
  return Shape::flat(input_width(state.features, state.derived));
}

}  // namespace

Json Encoder::to_json() const {
  Json derived = Json::array();
  for (const Derived& one : state_->derived) {
    Json json;
    put_text(json, "type", derived_name(one.type));
    put_number(json, "first", one.first);
    put_number(json, "second", one.second);
    put_number(json, "frequency", one.frequency);
    derived.push_back(std::move(json));
  }
  Json json;
  put_text(json, "task", name_of(task()));
  if (language() != nullptr) {
    language()->add_json(json);
    return json;
  }
  put(json, "shape", shape_json(shape()));
  put_flag(json, "matchCase", state_->match_case);
  put(json, "columns", features_json(state_->features));
  put(json, "derived", std::move(derived));
  Json lists;
  for (const ListLength& list : state_->lists) {
    put_number(lists, list.name, static_cast<double>(list.length));
  }
  if (!lists.is_null()) put(json, "lists", std::move(lists));
  if (state_->steps) {
    put(json, "steps", steps_json(*state_->steps));
  } else if (state_->features.empty()) {
    put_number(json, "divisor", state_->array.divisor);
    put_number(json, "white", state_->array.white);
  }
  if (state_->picture) put(json, "picture", frame_json(*state_->picture));
  put(json, "targets", features_json(state_->targets));
  put_texts(json, "labels", labels());
  return json;
}

Encoder Encoder::from_json(const Json& json) {
  const StoredObject stored(json);
  const auto state = std::make_shared<State>();
  state->task = read_json<Task>(
      stored.text("task", "classification regression multiLabel language reconstruction"));
  if (state->task == Task::language) return of_language(Language::from_json(json));
  const bool classifies = state->task == Task::classification;
  state->match_case = stored.flag("matchCase");

  std::vector<int> sizes;
  for (const Json& size : stored.list("shape", 3)) {
    sizes.push_back(
        static_cast<int>(StoredObject::number_in(size, "shape", 1, limits::parameters)));
  }
  state->shape = shape_of(sizes, code::bad_model);
  if (sizes.size() == 2) state->shape = Shape::sequence(sizes[0], sizes[1]);
  for (const Json& column : stored.list("columns", limits::columns)) {
    state->features.push_back(feature_from(column, state->match_case));
  }
  for (const Json& derived : stored.list("derived", limits::inputs)) {
    state->derived.push_back(derived_from(derived, state->features));
  }
  expect_in_encoder(state->features.empty() || state->shape == shape_of_columns(*state), "shape");
  if (const Json* lists = field(json, "lists")) {
    expect_in_encoder(lists->is_object(), "lists");
    for (const auto& [name, length] : lists->get_ref<const Json::object_t&>()) {
      const double count = StoredObject::number_in(length, "lists", 1, 100'000);
      state->lists.push_back({name, static_cast<std::size_t>(count)});
    }
  }
  if (state->features.empty() && state->shape.is_sequence()) {
    expect_in_encoder(stored.has("steps"), "steps");
    state->steps =
        std::make_shared<StepScale>(steps_from(StoredObject(*field(json, "steps")), state->shape));
  } else if (state->features.empty()) {
    state->array = {stored.number("divisor", 1, 255), stored.number("white", 0, 255)};
    if (const Json* picture = field(json, "picture")) {
      state->picture = frame_from(*picture, code::bad_model);
    }
  }

  for (const Json& target : stored.list("targets", classifies ? 1 : limits::columns)) {
    const Feature& feature = state->targets.emplace_back(feature_from(target, state->match_case));
    expect_in_encoder(feature.is_numeric() == (state->task == Task::regression) &&
                          !feature.has_bags() && !feature.characters,
                      "targets");
    state->target_names.push_back(feature.name);
  }
  const bool rebuilds = state->task == Task::reconstruction;
  expect_in_encoder(state->targets.empty() == rebuilds, "targets");
  expect_in_encoder(!rebuilds || can_rebuild(*state), "columns");
  state->labels = stored.texts("labels");
  const auto labels = std::ssize(state->labels);
  expect_in_encoder(classifies ? labels >= 2 && labels <= limits::categories : labels == 0,
                    "labels");
  return Encoder(state);
}

}  // namespace netling
