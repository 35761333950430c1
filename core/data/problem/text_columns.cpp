#include "data/problem/text_columns.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "common/random.h"
#include "data/encoding/bag_features.h"
#include "data/json_fields.h"
#include "data/problem/names.h"
#include "data/problem/text_signal.h"
#include "data/text/vocabulary.h"

namespace netling {
namespace {

/// What a column's different cells look like, on average.
struct TextLooks {
  double words = 0;        ///< Those that start with a letter. Two Chinese characters count as one.
  double capitalised = 0;  ///< The share of the words in Latin, Greek or Cyrillic letters.
};

/// Thai, Lao, Tibetan, Burmese, Khmer, kana and Chinese characters.
bool is_written_without_spaces(char32_t character) {
  return (character >= 0xe00 && character <= 0x109f) ||
         (character >= 0x1780 && character <= 0x17ff) ||
         (character >= 0x3040 && character <= 0x9fff) ||
         (character >= 0x20000 && character <= 0x3ffff);
}

bool is_capital(char32_t character) {
  const bool is_extended_latin =
      character >= 0x100 && character <= 0x17f;  // which seldom starts a small word
  return (character >= 'A' && character <= 'Z') || (character >= 0xc0 && character <= 0xde) ||
         is_extended_latin || (character >= 0x386 && character <= 0x3a9) ||
         (character >= 0x400 && character <= 0x42f);
}

TextLooks looks_of(const Column& column) {
  constexpr std::size_t most_looked_at = 500;
  TextLooks looks;
  double cells = 0;
  double cased = 0;
  for (std::size_t code = 0; code < column.distinct; code += column.distinct / most_looked_at + 1) {
    const std::string_view cell = column.cells[column.values.rows[code]].substr(0, 400);
    ++cells;
    bool is_in_word = false;
    for (std::string_view rest = cell; !rest.empty();) {
      const char32_t character = take_character(rest);
      const CharacterRole role = role_of(character);
      if (role == CharacterRole::space) is_in_word = false;
      if (is_written_without_spaces(character)) {
        looks.words += character < 0x3040 ? 0.15 : 0.5;
      } else if (role == CharacterRole::letter && !std::exchange(is_in_word, true) &&
                 character > '9') {
        ++looks.words;
        if (character < 0x500) ++cased;
        if (is_capital(character)) ++looks.capitalised;
      }
    }
  }
  return {looks.words / cells, looks.capitalised / std::max(cased, 1.0)};
}

/// Whether a column holds sentences or titles, and not names, addresses or codes.
bool holds_sentences(const Column& column) {
  if (names_an_id(column.name)) return false;
  const TextLooks looks = looks_of(column);
  if (names_a_text(column.name)) return looks.words >= 1.5;
  // Whatever its name, a column such as `email` may hold whole messages.
  if (looks.words >= 10) return true;
  if (names_a_person(column.name)) return false;
  const bool is_like_names = looks.capitalised > 0.75 && looks.words < 6;
  return looks.words >= 3 && !is_like_names;
}

/// Whether many rows have a value that is nearly their own, as among comments that are mostly
/// `none`. Categories would lose those rows.
bool has_rare_values(const Column& column) {
  std::size_t rows = 0;
  for (const std::uint32_t count : column.values.counts) rows += count < 3 ? count : 0;
  return 20 * rows >= column.cells.size();
}

/// The texts of `rows`, or of a random sample where there are so many that counting every term
/// would take more memory than the table.
std::vector<CountedText> texts_to_count(const ColumnTexts& all, std::span<const Row> rows) {
  constexpr std::size_t most_bytes = 8 << 20;
  const std::vector<std::uint32_t> counts = counts_in(all.values, rows);
  std::vector<CountedText> texts;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0) texts.push_back({all.texts[code], counts[code]});
  }
  Random(0).shuffle(std::span(texts));
  std::size_t kept = 0;
  for (std::size_t bytes = 0; kept < texts.size() && bytes < most_bytes; ++kept) {
    bytes += texts[kept].text.size();
  }
  texts.resize(kept);
  return texts;
}

}  // namespace

Usage usage_as_text(const Problem::State& state, int index, Usage usage, const RowSample& train) {
  using enum Usage::Kind;
  const Column& column = state.table().columns[index];
  if (!has_rare_values(column) || !holds_sentences(column)) return usage;
  if (state.has_fixed_network) return usage.is_used() ? usage : Usage{unasked_text};
  if (state.is_stated_input(index) || words_tell_target(column, train)) return {words};
  return usage.is_used() ? usage : Usage{unrelated_text};
}

void use_any_text(Problem::State& state) {
  using enum Usage::Kind;
  for (std::size_t index = 0; index < state.usages.size(); ++index) {
    Usage& usage = state.usages[index];
    if (usage.kind != unrelated_text && usage.kind != unasked_text) continue;
    usage = {words};
    state.reasons[index] = nullptr;
  }
}

void plan_text(ColumnPlan& plan, const PlanContext& context, const Json& entry, Json& resolved) {
  const Column& column = context.table->columns[plan.column];
  const std::size_t rows = context.train.size();
  std::size_t missing = 0;
  std::size_t bytes = 0;
  for (const Row row : context.train) {
    const std::string cell = column.written(row);
    if (is_missing(cell, column.convention.missing)) ++missing;
    bytes += cell.size();
  }
  // Runs are three quarters of a text's terms. They matter where there are few words to go by.
  constexpr std::size_t most_bytes_with_runs = 16 << 20;
  const bool is_short = bytes <= 600 * (rows - missing) && bytes <= most_bytes_with_runs;
  plan.has_runs = flag_at(entry, "runs", is_short);
  plan.min_count =
      static_cast<std::uint32_t>(number_at(entry, "minCount", fewest_stored_rows(rows)));
  plan.max_terms = static_cast<std::uint32_t>(number_at(entry, "maxTerms", 50'000));
  plan.flags_missing = flag_at(entry, "flagMissing", is_often_missing(missing, rows));
  put_text(resolved, "encode", "text");
  put_number(resolved, "minCount", plan.min_count);
  put_number(resolved, "maxTerms", plan.max_terms);
  put_flag(resolved, "runs", plan.has_runs);
}

void fit_text(Feature& feature, const Column& column, const ColumnPlan& plan,
              std::span<const Row> rows) {
  feature.convention.missing = column.convention.missing;
  const ColumnTexts all(column, feature.convention.missing);
  const std::vector<CountedText> counted = texts_to_count(all, rows);
  feature.vocabulary = std::make_shared<Vocabulary>(
      Vocabulary::fit(counted, {plan.min_count, plan.max_terms, plan.has_runs}));
  feature.fewest_rows = plan.min_count;
  feature.flags_missing = plan.flags_missing;

  // A few thousand rows tell how long the texts are.
  const std::size_t step = rows.size() / 2000 + 1;
  std::vector<std::string_view> texts;
  std::vector<Row> sample;
  std::size_t missing = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::int32_t code = all.values.codes[rows[at]];
    if (code == Distinct::missing) ++missing;
    if (at % step != 0) continue;
    sample.push_back(static_cast<Row>(texts.size()));
    texts.push_back(code == Distinct::missing ? "" : all.texts[code]);
  }
  const BagList bags = feature.vocabulary->encode(texts);
  std::vector<double> lengths;
  double unknown = 0;
  for (const Row at : sample) {
    lengths.push_back(text_length_input(bags[at]));
    if (bags[at].empty() && !texts[at].empty()) ++unknown;
  }
  const auto count = static_cast<double>(sample.size());
  feature.scaling = fit_scaling(lengths, sample, {.standardize = true}).scaling;
  // Texts that are all about as long say nothing by it, and a new one must not seem far out.
  feature.scaling.scale = std::max(feature.scaling.scale, 1.0);
  feature.bag_length = static_cast<double>(bags.entries.size()) / count;
  feature.other_share = unknown / count;
  feature.missing_share = static_cast<double>(missing) / static_cast<double>(rows.size());
}

}  // namespace netling
