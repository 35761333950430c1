#include "data/encoder.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/fields.h"
#include "common/limits.h"
#include "data/categories.h"
#include "data/encoding/bag_features.h"
#include "data/encoding/fitted_base.h"
#include "data/encoding/flags.h"
#include "data/encoding/matching.h"
#include "data/encoding/plain_names.h"
#include "data/encoding/state.h"
#include "data/json_fields.h"
#include "data/language/alphabet.h"
#include "data/pictures/derived.h"
#include "data/reading/lists.h"
#include "data/reading/plain_rows.h"
#include "data/reading/records.h"
#include "data/reconstruction/rebuilt_rows.h"
#include "data/sequences/characters.h"
#include "data/sequences/steps.h"
#include "data/store.h"
#include "data/text/vocabulary.h"

namespace netling {
namespace {

/// Pictures take the two steps that those in training took. So do images like the training ones.
Dataset in_shape_of(const Encoder::State& state, const Dataset& data) {
  if (!is_picture(state.shape) || !has_pictures(data)) return data;
  const Frame frame = state.picture.value_or(Frame{state.shape, Fit::stretch});
  if (data.origin() != Dataset::Origin::pictures && data.frame().shape != frame.shape) return data;
  return scaled_pictures(scaled_pictures(data, frame), {state.shape, frame.fit});
}

/// Images and arrays stay where they are. A flat row may stand for an image of its size.
void take_array(const Dataset& data, const Encoder::State& state, Encoded& encoded) {
  const Shape shape = state.shape;
  const Shape given = data.inputs().shape;
  if (given.size() != shape.size() || (given.is_image && shape.is_image && given != shape)) {
    refuse(code::bad_data, {"The model reads rows of shape ", shape_json(shape).dump(),
                            ", but these have shape ", shape_json(given).dump(), "."});
  }
  encoded.source = data;
  encoded.factors = row_factors(state.array, shape, data, encoded.notes);
}

/// True for the columns of an array, or of a table without a header, which go by their place.
bool reads_by_place(std::span<const Feature> features) {
  return !features.empty() && std::ranges::all_of(features, [](const Feature& feature) {
    return is_place_name(feature.name);
  });
}

/// An array under the names that the model reads, where only one of the two has names of its own.
Dataset under_names_of(std::span<const Feature> features, const Dataset& data) {
  if (data.kind() != Dataset::Kind::table || features.empty()) return data;
  const std::size_t width = data.table().columns.size() - data.table().answer_columns;
  const bool by_place = reads_by_place(features);
  const bool is_bare = data.table().columns[0].name == "column1";
  if (by_place == is_bare || (is_bare && width != features.size())) return data;

  const auto store = std::make_shared<Dataset::Store>();
  store->table = data.table();
  store->table.notes = data.notes();
  for (std::size_t at = 0; at < width; ++at) {
    store->table.columns[at].name = by_place ? join({"column", at + 1}) : features[at].name;
  }
  add_note(store->table.notes, {"Matched the array's columns to the model's by their order."});
  return Dataset(store);
}

void encode_classes(const Table& table, const Encoder::State& state, Encoded& encoded) {
  const Column& column = answer_column(table, state, 0);
  encoded.classes =
      match_categories(column, state.labels, state.match_case, state.targets[0].convention);
  std::size_t unknown = 0;
  Row first_unknown = 0;
  for (Row row = 0; row < table.rows; ++row) {
    std::int32_t& label = encoded.classes[row];
    if (label >= 0) encoded.answered.push_back(row);
    if (label == unknown_category && unknown++ == 0) first_unknown = row;
    label = std::max(label, 0);
  }
  if (unknown == 0) return;
  const std::string rows =
      join({counted(unknown, "row"), " with a label that training never saw, such as ",
            in_quotes(column.written(first_unknown)), " (", table.place(first_unknown), ")."});
  // Scores on what is left would flatter.
  if (unknown > encoded.answered.size() && column.missing < unknown) {
    refuse(code::bad_data, {"The data has ", rows},
           {suggest(column.written(first_unknown), state.labels)});
  }
  add_note(encoded.notes, {"The scores leave out ", rows});
}

void encode_values(const Table& table, const Encoder::State& state, Encoded& encoded) {
  const std::size_t width = state.targets.size();
  encoded.actual.resize(table.rows * width);
  encoded.targets.resize(table.rows * width);
  std::vector<std::uint8_t> lacking(table.rows);
  for (std::size_t target = 0; target < width; ++target) {
    const Feature& feature = state.targets[target];
    const FeatureValues values =
        read_feature(feature, table, answer_column(table, state, target), false, encoded.notes);
    const std::span<const double> numbers = values.numbers();
    for (std::size_t row = 0; row < table.rows; ++row) {
      if (std::isnan(numbers[row])) {
        lacking[row] = 1;
      } else {
        encoded.actual[row * width + target] = numbers[row];
        encoded.targets[row * width + target] = feature.scaling.scaled(numbers[row]);
      }
    }
  }
  for (Row row = 0; row < table.rows; ++row) {
    if (lacking[row] == 0) encoded.answered.push_back(row);
  }
}

Json input_column(const Feature& feature) {
  Json column;
  put_text(column, "name", feature.name);
  put_text(column, "type", type_name(feature.type));
  if (feature.type == ColumnType::category) {
    put_texts(column, "categories", feature.categories);
    put_text(column, "typical",
             feature.categories.empty() ? "" : feature.categories[feature.commonest]);
  } else if (feature.type == ColumnType::text) {
    put_text(column, "typical", "");
    if (feature.vocabulary) put_number(column, "terms", feature.vocabulary->size());
    if (feature.characters) put_number(column, "characters", feature.characters->size());
  } else {
    put_number(column, "min", feature.scaling.min);
    put_number(column, "max", feature.scaling.max);
    put_number(column, "typical", feature.fill);
  }
  if (feature.fewest_rows > 0) put_number(column, "fewestRows", feature.fewest_rows);
  if (feature.has_bags()) put_number(column, "width", feature.embedding.width);
  return column;
}

}  // namespace

const Column& answer_column(const Table& table, const Encoder::State& state, std::size_t target) {
  if (table.answer_columns == state.targets.size()) {
    return table.columns[table.columns.size() - table.answer_columns + target];
  }
  if (table.columns.empty())
    refuse(code::bad_data, {"These rows have no labels to score against."});
  const std::string& name = state.targets[target].name;
  const int index = ColumnFinder(table).find(name);
  if (index < 0) {
    refuse(code::unknown_column,
           {"The test set has no column ", in_quotes(name), ", which is the target."},
           {"Rows without their answers can be predicted, but not scored."});
  }
  return table.columns[index];
}

Examples Encoded::examples() const {
  Examples view =
      source ? source->inputs() : Examples{.shape = shape, .values = values, .widths = widths};
  if (features && values.empty()) view.values = *features;
  view.shape = shape;
  view.count = count;
  view.factors = factors;
  view.bags = bags;
  if (tokens) view.tokens = *tokens;
  view.starts = starts;
  view.lengths = lengths;
  view.classes = classes;
  view.targets = targets;
  view.rebuilds = rebuilds;
  view.windows = windows.get();
  return view;
}

Task Encoder::task() const { return state_->task; }
const std::vector<std::string>& Encoder::targets() const { return state_->target_names; }
const std::vector<std::string>& Encoder::labels() const { return state_->labels; }
const std::vector<std::string>& Encoder::probability_names() const {
  return task() == Task::multi_label ? targets() : labels();
}
const Language* Encoder::language() const { return state_->language.get(); }
Shape Encoder::shape() const { return state_->shape; }
const std::vector<std::string>& Encoder::notes() const { return state_->notes; }

const FittedBase* Encoder::base() const { return state_->base.get(); }

Inputs Encoder::inputs() const {
  if (state_->base) return state_->base->features;
  Inputs inputs(state_->shape);
  if (language() != nullptr) {
    inputs.choices = language()->alphabet.size();
    inputs.predicts_next = true;
  }
  int place = 0;
  for (const Feature& feature : state_->features) {
    if (feature.distribution) {
      inputs.numbers.push_back(
          number_input(place, feature.name, feature.scaling, *feature.distribution));
    }
    if (feature.has_bags()) {
      inputs.bags.push_back(
          bag_input(feature, static_cast<int>(&feature - state_->features.data())));
    }
    if (feature.characters) {
      inputs.choices = feature.characters->choices();
      inputs.mean_steps = feature.characters->mean_length;
    }
    place += feature.width();
  }
  if (state_->steps) inputs.mean_steps = state_->steps->mean_length;
  return inputs;
}

std::vector<std::string> Encoder::columns() const {
  std::vector<std::string> names;
  names.reserve(state_->features.size());
  for (const Feature& feature : state_->features) names.push_back(feature.name);
  return names;
}

Json Encoder::signature() const {
  Json columns = Json::array();
  std::vector<std::string> names;
  for (const Feature& feature : state_->features) {
    columns.push_back(input_column(feature));
    feature.add_input_names(names);
  }
  for (const Derived& derived : state_->derived) {
    const std::string& first = state_->features[derived.first].name;
    const std::string& second = state_->features[derived.second].name;
    names.push_back(derived.type == Derived::Type::square ? join({first, "²"})
                    : derived.type == Derived::Type::sine ? join({"sin(", first, ")"})
                                                          : join({first, "·", second}));
  }
  Json signature;
  put_text(signature, "task", name_of(task()));
  put_texts(signature, "targets", targets());
  put_texts(signature, "labels", probability_names());
  put(signature, "columns", std::move(columns));
  put(signature, "inputShape", shape_json(shape()));
  put_texts(signature, "inputNames", names);
  if (state_->picture) put(signature, "picture", frame_json(*state_->picture));
  if (language() != nullptr) language()->add_json(signature);
  if (state_->base) put(signature, "base", state_->base->description);
  return signature;
}

Dataset Encoder::with_own_names(const Dataset& data) const {
  const State& state = *state_;
  if (data.is_array()) return under_names_of(state.features, data);
  const bool may_be_plain =
      data.kind() == Dataset::Kind::table && !state.features.empty() &&
      (data.table().is_bare_lists || state.features[0].name.starts_with(input_keys) ||
       (!state.target_names.empty() && state.target_names[0].starts_with(output_keys)));
  return may_be_plain ? under_plain_names(state, data) : data;
}

Encoded Encoder::encode(const Dataset& given) const {
  const State& state = *state_;
  if (state.language) {
    refuse(code::bad_argument, {"A language model answers a prompt, and not rows."},
           {"Use generate, or nextCharacter."});
  }
  if (given.kind() == Dataset::Kind::text) return encode(text_as_table(given, columns()));
  const Dataset data = with_own_names(given);
  Encoded encoded;
  encoded.shape = state.shape;
  encoded.count = data.rows();
  encoded.notes = data.notes();
  if (state.steps) {
    encode_steps(*state.steps, data, encoded);
    return encoded;
  }
  if (state.base) {
    encode_with_base(data, encoded);
    return encoded;
  }
  const bool is_table = data.kind() == Dataset::Kind::table;
  if (is_table ? state.features.empty() : !reads_by_place(state.features)) {
    take_array(is_table ? table_as_array(data.table(), state.shape) : in_shape_of(state, data),
               state, encoded);
    return encoded;
  }
  if (!state.lists.empty()) check_list_lengths(state.lists, data.table());
  const Table by_place = is_table ? Table() : array_as_table(data.inputs());
  const std::vector<FeatureValues> values = read_features(
      state.features, is_table ? data.table() : by_place, state.match_case, encoded.notes);
  note_drift(state.features, values, data.rows(), encoded.notes);
  encode_features(state.features, state.derived, values, encoded);
  if (state.task == Task::reconstruction) encoded.wild = wild_inputs(state.features, values);
  return encoded;
}

Encoded Encoder::encode_with_answers(const Dataset& given) const {
  const Dataset data = with_own_names(given);
  Encoded encoded = encode(data);
  encode_answers(data, encoded);
  return encoded;
}

void Encoder::encode_answers(const Dataset& data, Encoded& encoded) const {
  if (task() == Task::classification) {
    encode_classes(data.table(), *state_, encoded);
  } else if (task() == Task::multi_label) {
    encode_flags(data.table(), *state_, encoded);
  } else if (task() == Task::reconstruction) {
    answer_with_inputs(data.rows(), encoded);
  } else {
    encode_values(data.table(), *state_, encoded);
  }
  if (encoded.answered.empty()) refuse(code::bad_data, {"None of these rows has a target."});
  if (const std::size_t left = data.rows() - encoded.answered.size(); left > 0) {
    add_note(encoded.notes, {"In all, ", counted(left, "row"), " had no usable target."});
  }
}

Dataset Encoder::as_table(const Dataset& given) const {
  const bool is_table = given.kind() == Dataset::Kind::table;
  if (is_table || state_->features.empty()) return with_own_names(given);
  const auto store = std::make_shared<Dataset::Store>();
  store->table = array_as_table(given.inputs());
  return Dataset(store);
}

double Encoder::unscale(int target, float output) const {
  const Scaling& scaling = state_->targets[target].scaling;
  return scaling.center + scaling.scale * output;
}

}  // namespace netling
