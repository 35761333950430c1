#include "data/encoding/feature_rows.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "data/encoding/matching.h"
#include "data/encoding/state.h"
#include "data/reading/numbers.h"
#include "data/sequences/characters.h"
#include "data/text/vocabulary.h"

namespace netling {
namespace {

std::shared_ptr<Tokens> as_tokens(const FeatureColumn& column) {
  const auto tokens = std::make_shared<Tokens>();
  for (std::size_t row = 0; row < column.values.size(); ++row) {
    for (const Nonzeros::Entry entry : column.terms[row]) {
      tokens->indices.push_back(static_cast<std::uint16_t>(entry.index));
    }
    tokens->starts.push_back(static_cast<std::uint32_t>(tokens->indices.size()));
  }
  return tokens;
}

void append_characters(FeatureColumn& column, const Tokens& tokens, Row row) {
  for (std::uint32_t at = tokens.starts[row]; at < tokens.starts[row + 1]; ++at) {
    column.terms.entries.push_back({tokens.indices[at], 1});
  }
  column.terms.close_bag();
  column.values.push_back(tokens.starts[row + 1] - tokens.starts[row]);
}

}  // namespace

void FeatureColumn::append(const FeatureColumn& from, Row row) {
  values.push_back(from.values[row]);
  if (from.terms.starts.size() == 1) return;
  const Nonzeros::List bag = from.terms[row];
  terms.entries.insert(terms.entries.end(), bag.begin(), bag.end());
  terms.close_bag();
}

void FeatureColumn::append_text(Nonzeros::List bag) {
  values.push_back(text_length_input(bag));
  terms.entries.insert(terms.entries.end(), bag.begin(), bag.end());
  terms.close_bag();
}

bool FeatureColumn::is_same(Row row, Row other) const {
  if (std::isnan(values[row])) return std::isnan(values[other]);
  if (values[row] != values[other]) return false;
  constexpr auto index = &Nonzeros::Entry::index;
  return terms.starts.size() == 1 || std::ranges::equal(terms[row], terms[other], {}, index, index);
}

void FeatureRows::append(const FeatureRows& from, Row row) {
  columns.resize(from.columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) columns[at].append(from.columns[at], row);
  ++rows;
}

std::vector<FeatureValues> FeatureRows::views(const Encoder& encoder) const {
  std::vector<FeatureValues> all(columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const Feature& feature = encoder.state().features[at];
    const FeatureColumn& column = columns[at];
    FeatureValues& view = all[at];
    view.borrowed = column.values;
    if (feature.characters) view.tokens = as_tokens(column);
    if (feature.is_numeric() || feature.characters) continue;
    const bool is_text = feature.type == ColumnType::text;
    view.bags = is_text ? std::make_shared<BagList>(column.terms) : feature.category_bags;
    for (std::size_t row = 0; row < rows; ++row) {
      const double code = is_text ? static_cast<double>(row) : column.values[row];
      view.codes.push_back(std::isnan(column.values[row]) ? Distinct::missing
                                                          : static_cast<std::int32_t>(code));
    }
  }
  return all;
}

Encoded FeatureRows::encode(const Encoder& encoder) const {
  return encode_picks(encoder, views(encoder), rows);
}

Encoded encode_picks(const Encoder& encoder, std::span<const FeatureValues> values,
                     std::size_t count) {
  Encoded encoded;
  encoded.shape = encoder.shape();
  encoded.count = count;
  encode_features(encoder.state().features, encoder.state().derived, values, encoded);
  return encoded;
}

FeatureSource::FeatureSource(Encoder encoder, const Dataset& data)
    : encoder_(std::move(encoder)),
      data_(encoder_.as_table(data)),
      finder_(data_.table()),
      values_(encoder_.state().features.size()),
      texts_(values_.size()) {}

const Column& FeatureSource::cells_of(std::size_t feature) const {
  return data_.table().columns[finder_.require(encoder_.state().features[feature].name, "rows")];
}

const ColumnTexts& FeatureSource::texts_of(std::size_t feature) {
  std::optional<ColumnTexts>& texts = texts_[feature];
  if (texts) return *texts;
  return texts.emplace(cells_of(feature), encoder_.state().features[feature].convention.missing);
}

std::string_view FeatureSource::text(std::size_t feature, Row row) {
  const ColumnTexts& all = texts_of(feature);
  const std::int32_t code = all.values.codes[row];
  return code < 0 ? "" : all.texts[code];
}

FeatureColumn FeatureSource::column(std::size_t index, std::span<const Row> rows) {
  const Encoder::State& state = encoder_.state();
  const Feature& feature = state.features[index];
  FeatureColumn column;
  column.values.reserve(rows.size());
  if (feature.vocabulary) {
    std::vector<std::string_view> texts;
    texts.reserve(rows.size());
    for (const Row row : rows) texts.push_back(text(index, row));
    column.terms = feature.vocabulary->encode(texts);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const bool is_missing = texts_of(index).values.codes[rows[at]] < 0;
      column.values.push_back(is_missing ? no_number : text_length_input(column.terms[at]));
    }
    return column;
  }
  std::optional<FeatureValues>& all = values_[index];
  if (!all) {
    Notes unused;
    all = read_feature(feature, data_.table(), cells_of(index), state.match_case, unused);
  }
  for (const Row row : rows) {
    if (feature.characters) {
      append_characters(column, *all->tokens, row);
    } else if (feature.is_numeric()) {
      column.values.push_back(all->numbers()[row]);
    } else {
      column.values.push_back(all->codes[row] == Distinct::missing ? no_number : all->codes[row]);
    }
  }
  return column;
}

FeatureRows FeatureSource::table(std::span<const Row> rows) {
  FeatureRows table{rows.size(), {}};
  for (std::size_t at = 0; at < values_.size(); ++at) table.columns.push_back(column(at, rows));
  return table;
}

}  // namespace netling
