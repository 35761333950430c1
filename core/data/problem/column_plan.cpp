#include "data/problem/column_plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "common/lean.h"
#include "common/limits.h"
#include "data/categories.h"
#include "data/json_fields.h"
#include "data/problem/far_values.h"
#include "data/problem/target.h"
#include "data/problem/text_columns.h"
#include "data/problem/time_series.h"
#include "data/reading/survey.h"

namespace netling {
namespace {

/// With more categories than this, a column is embedded.
constexpr std::size_t most_one_hot = 256;

void plan_numbers(ColumnPlan& plan, const PlanContext& context, const Json& entry, Json& resolved) {
  const Column& column = context.table->columns[plan.column];
  const FeatureValues values = planned_numbers(column, plan.type);
  const std::span<const double> numbers = values.numbers();
  if (column.type != plan.type && present_numbers(numbers).empty()) {
    refuse_at(code::bad_recipe, {"columns.", column.name},
              {"none of its cells is a ", type_name(plan.type), "."},
              {R"(Use "oneHot" or "ignore".)"});
  }
  const std::size_t missing =
      std::ranges::count_if(context.train, [&](Row row) { return std::isnan(numbers[row]); });
  // Standardised, a constant would be 0.
  const bool is_constant = context.is_small && column.distinct == 1 && column.missing == 0;
  plan.standardizes = text_at(entry, "encode", is_constant ? "raw" : "") != "raw";
  plan.clips = plan.standardizes && !context.is_small;
  if (const Json* clip = field(entry, "clip")) {
    plan.clips = *clip != false;
    plan.range = stated_range(*clip, join({"columns.", column.name, ".clip"}));
  } else if (plan.clips) {
    plan.range = range_of_input(numbers, *context.sample);
  }
  plan.flags_missing = flag_at(
      entry, "flagMissing",
      is_often_missing(missing, context.train.size()) || (column.distinct == 1 && missing > 0));
  put_text(resolved, "encode", plan.standardizes ? "standardize" : "raw");
  put(resolved, "clip", clip_setting(plan.clips, plan.range));

  if (const Json* impute = field(entry, "impute"); impute != nullptr && impute->is_number()) {
    plan.fill = number_at(entry, "impute");
    put_number(resolved, "impute", *plan.fill);
  } else {
    plan.fills_with_mean = text_at(entry, "impute") == "mean";
    put_text(resolved, "impute", plan.fills_with_mean ? "mean" : "median");
  }
  if (plan.type != ColumnType::date) return;

  if (field(entry, "cycles") == nullptr && plan.standardizes) {
    // A few scattered dates cannot show a cycle, and its inputs would only fit their noise.
    constexpr std::size_t fewest_scattered = 100;
    const std::vector<double> days = present_numbers(numbers, context.train);
    const bool is_series =
        plan.column == context.time || (!context.is_small && is_evenly_spaced(numbers));
    if (is_series || days.size() >= fewest_scattered) plan.periods = usual_periods(days, is_series);
  }
  for (const Json& cycle : list_at(entry, "cycles")) {
    plan.periods.push_back(text_of(cycle) == "day" ? 1 : text_of(cycle) == "week" ? 7 : year_days);
  }
  std::vector<std::string> cycles;
  cycles.reserve(plan.periods.size());
  for (const double period : plan.periods) cycles.emplace_back(cycle_name(period));
  put_texts(resolved, "cycles", cycles);
}

/// The column's own spelling of the category that the recipe names.
std::string find_base(const Column& column, const Distinct& values, const Json& named,
                      bool match_case) {
  const std::string name = spelling_of(named);
  const std::string key = category_key(name, match_case);
  std::vector<std::string> known;
  for (const Row row : values.rows) {
    std::string spelling = column.spelling(row);
    if (category_key(spelling, match_case) == key) return spelling;
    if (known.size() < limits::categories) known.push_back(std::move(spelling));
  }
  refuse_at(code::bad_recipe, {"columns.", column.name, ".base"},
            {"the column has no value ", in_quotes(name), "."}, {suggest(name, known)});
}

/// Gives inputs of their own to the categories that would share one, if the target tells them
/// apart.
void keep_telling_categories(ColumnPlan& plan, const PlanContext& context, const Distinct& values,
                             std::span<const std::uint32_t> counts, bool may_embed) {
  std::vector<std::uint8_t> is_kept(counts.size());
  std::size_t kept = 0;
  std::size_t repeated = 0;
  for (const Row code : commonest_first(counts)) {
    is_kept[code] = counts[code] >= plan.min_count && ++kept <= plan.max_categories ? 1 : 0;
    if (counts[code] >= 2) ++repeated;
  }
  std::vector<Row> merged;
  for (const Row row : context.sample->rows()) {
    if (values.codes[row] >= 0 && is_kept[values.codes[row]] == 0) merged.push_back(row);
  }
  // Too few rows would gain from it otherwise.
  if (10 * merged.size() < context.sample->rows().size()) return;
  if (!context.sample->with_target({.codes = values.codes}, merged).is_clear()) return;
  const bool keeps_pairs = context.has_fixed_network || context.train.size() < 500;
  plan.min_count = std::min(plan.min_count, keeps_pairs ? 2U : 3U);
  const std::size_t most = may_embed ? limits::embedded_categories : limits::column_categories;
  plan.max_categories = static_cast<std::uint32_t>(
      std::min(std::max<std::size_t>(repeated, plan.max_categories), most));
}

bool asks_for_embedding(const Json& entry) {
  const bool has_its_setting =
      field(entry, "width") != nullptr || field(entry, "dropout") != nullptr;
  return text_at(entry, "encode", has_its_setting ? "embedding" : "") == "embedding";
}

/// Chooses which categories get an input or an embedding of their own.
void plan_kept_categories(ColumnPlan& plan, const PlanContext& context, const Json& entry,
                          const Distinct& values, std::span<const std::uint32_t> counts) {
  const std::size_t rows = context.train.size();
  const std::string_view encode = text_at(entry, "encode");
  const bool is_asked = asks_for_embedding(entry);
  const bool may_embed =
      is_asked || (encode.empty() && !context.has_fixed_network && field(entry, "base") == nullptr);
  // Stated layers and their weights were made for a number of inputs, so they have a rule of
  // their own.
  plan.min_count = context.has_fixed_network && !is_asked ? (rows < 100 ? 1 : 3)
                   : context.is_small                     ? 1
                                                          : fewest_stored_rows(rows);
  plan.max_categories = is_asked ? limits::embedded_categories : context.max_categories;
  if (field(entry, "minCount") == nullptr || field(entry, "maxCategories") == nullptr) {
    keep_telling_categories(plan, context, values, counts, may_embed);
  }
  plan.min_count = static_cast<std::uint32_t>(number_at(entry, "minCount", plan.min_count));
  plan.max_categories =
      static_cast<std::uint32_t>(number_at(entry, "maxCategories", plan.max_categories));
  const auto common = std::ranges::count_if(counts, [&](auto n) { return n >= plan.min_count; });
  const std::size_t kept = std::min<std::size_t>(common, plan.max_categories);
  plan.has_common_value = kept > 0;
  plan.is_embedded = is_asked || (may_embed && kept > most_one_hot);
  if (!plan.is_embedded && kept > limits::column_categories) {
    refuse_at(code::over_limit,
              {"columns.", context.table->columns[plan.column].name, ".maxCategories"},
              {"at most ", limits::column_categories, " categories can be one-hot."},
              {R"(Set encode to "embedding".)"});
  }
}

void plan_categories(ColumnPlan& plan, const PlanContext& context, const Json& entry,
                     Json& resolved) {
  const Column& column = context.table->columns[plan.column];
  // An entry that says how the column is read, as a resolved one does, leaves nothing to judge.
  const bool is_open = field(entry, "type") == nullptr;
  plan.match_case = flag_at(
      entry, "matchCase", context.match_case || (is_open && case_matters(column, *context.sample)));
  if (plan.match_case != context.match_case) put_flag(resolved, "matchCase", plan.match_case);
  const Distinct values = categories_of(column, plan.match_case);
  const std::vector<std::uint32_t> counts = counts_in(values, context.train);
  const std::size_t rows = context.train.size();
  plan_kept_categories(plan, context, entry, values, counts);

  std::vector<std::string> common;  // at most three, which tells two from more
  std::size_t seen = 0;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0) ++seen;
    if (counts[code] >= plan.min_count && common.size() < 3) {
      common.push_back(column.spelling(values.rows[code]));
    }
  }
  sort_spellings(common);
  const bool is_pair = seen == 2 && common.size() == 2;
  plan.binary = text_at(entry, "encode", is_pair ? "binary" : "oneHot") == "binary";
  if (plan.binary && common.size() > 2) {
    refuse_at(code::bad_recipe, {"columns.", column.name},
              {"\"binary\" is for two values, but it has ", seen, "."}, {"Use \"oneHot\"."});
  }
  if (const Json* base = field(entry, "base")) {
    plan.base = find_base(column, values, *base, plan.match_case);
  } else if (plan.binary && !common.empty()) {
    plan.base = common[common.size() == 2 && true_like(common[0], common[1]) == 0 ? 1 : 0];
  }
  const std::size_t missing = rows - std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  plan.flags_missing =
      flag_at(entry, "flagMissing", is_often_missing(missing, rows) || (seen == 1 && missing > 0));

  put_text(resolved, "encode", plan.is_embedded ? "embedding" : plan.binary ? "binary" : "oneHot");
  if (plan.base) put_text(resolved, "base", *plan.base);
  put_number(resolved, "minCount", plan.min_count);
  put_number(resolved, "maxCategories", plan.max_categories);
}

/// Tuned on nine sets of texts with 2 to 12 classes or a number to predict, and on simulated
/// categories.
void plan_embedding(ColumnPlan& plan, const PlanContext& context, const Json& entry,
                    Json& resolved) {
  // Every class has to be told from the others through these few numbers.
  const std::size_t width = std::clamp<std::size_t>((context.outputs + 1) / 2 * 4, 8, 32);
  plan.embedding = {static_cast<int>(number_at(entry, "width", static_cast<double>(width))),
                    number_at(entry, "dropout", plan.is_embedded ? 0.1 : 0.8)};
  put_number(resolved, "width", plan.embedding.width);
  put_number(resolved, "dropout", plan.embedding.dropout);
}

ColumnType planned_type(const Column& column, Usage usage, const Json& entry) {
  if (field(entry, "type") != nullptr) return type_named(text_at(entry, "type"));
  const std::string_view encode = text_at(entry, "encode");
  if (is_one_of(encode, "oneHot binary embedding")) return ColumnType::category;
  if (is_one_of(encode, "standardize raw"))
    return column.is_numeric() ? column.type : ColumnType::number;
  const auto has = [&](std::string_view key) { return field(entry, key) != nullptr; };
  if (encode == "text" || has("maxTerms") || has("runs")) return ColumnType::text;
  if (usage.kind == Usage::Kind::words && !has("base") && !has("maxCategories") &&
      !has("matchCase")) {
    return ColumnType::text;
  }
  const bool names_things = usage.kind == Usage::Kind::codes || has("base");
  return column.is_numeric() && !names_things ? column.type : ColumnType::category;
}

/// Refuses a setting that belongs to another type of column.
void check_entry(const Column& column, ColumnType type, const Json& entry) {
  struct Takes {
    std::string_view encodings;
    std::string_view keys;
  };
  const std::string_view encode = text_at(entry, "encode");
  const Takes takes = type == ColumnType::number ? Takes{"standardize raw", "clip impute"}
                      : type == ColumnType::date ? Takes{"standardize raw", "clip impute cycles"}
                      : type == ColumnType::text
                          ? Takes{"text", "minCount maxTerms runs width dropout"}
                      : asks_for_embedding(entry)
                          ? Takes{"embedding", "matchCase minCount maxCategories width dropout"}
                          : Takes{"oneHot binary", "matchCase base minCount maxCategories"};
  if (!encode.empty() && !is_one_of(encode, takes.encodings)) {
    refuse_at(code::bad_recipe, {"columns.", column.name, ".encode"},
              {"\"", encode, "\" does not suit a ", type_name(type), "."});
  }
  for (const auto& [key, value] : entry.get_ref<const Json::object_t&>()) {
    if (!is_one_of(key, takes.keys) && !is_one_of(key, "type encode flagMissing")) {
      const bool is_of_encoding =
          type == ColumnType::category && is_one_of(key, "base width dropout");
      const char* how = !is_of_encoding ? ""
                        : key == "base" ? " that is embedded"
                                        : " that is one-hot";
      refuse_at(code::bad_recipe, {"columns.", column.name, ".", key},
                {"does not apply to a ", type_name(type), how, "."}, {"Remove it."});
    }
  }
}

}  // namespace

std::uint32_t fewest_stored_rows(std::size_t train_rows) {
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(train_rows / 20, 2, 5));
}

bool is_often_missing(std::size_t missing, std::size_t rows) {
  return missing >= 5 && 50 * missing >= rows;
}

FeatureValues planned_numbers(const Column& column, ColumnType type) {
  if (column.type == type) return {.borrowed = column.numbers};
  return {.owned = read_cells(column, type, column.convention)};
}

bool case_matters(const Column& column, const RowSample& train) {
  leave_to_full_binary();
  constexpr std::size_t most_looked_at = 10;
  if (column.type != ColumnType::category || !column.respelt) return false;
  const Distinct spellings = categories_of(column, true);
  std::vector<Row> codes = commonest_first(column.values.counts);
  codes.resize(std::min(codes.size(), most_looked_at));
  return std::ranges::any_of(codes, [&](Row code) {
    std::vector<Row> rows;
    for (const Row row : train.rows_for(0)) {
      if (std::cmp_equal(column.values.codes[row], code)) rows.push_back(row);
    }
    const Association found = train.with_target({.codes = spellings.codes}, rows);
    return found.is_clear() && found.share > 0.1;
  });
}

std::vector<std::uint32_t> counts_in(const Distinct& values, std::span<const Row> rows) {
  std::vector<std::uint32_t> counts(values.size());
  for (const Row row : rows) {
    if (values.codes[row] != Distinct::missing) ++counts[values.codes[row]];
  }
  return counts;
}

ColumnPlan plan_column(const PlanContext& context, int column, Usage usage, const Json& entry,
                       Json& resolved) {
  ColumnPlan plan;
  plan.column = column;
  plan.type = planned_type(context.table->columns[column], usage, entry);
  check_entry(context.table->columns[column], plan.type, entry);
  put_text(resolved, "type", type_name(plan.type));
  if (plan.type == ColumnType::category) {
    plan_categories(plan, context, entry, resolved);
  } else if (plan.type == ColumnType::text) {
    plan_text(plan, context, entry, resolved);
  } else {
    plan_numbers(plan, context, entry, resolved);
  }
  if (plan.is_embedded || plan.type == ColumnType::text) {
    plan_embedding(plan, context, entry, resolved);
  }
  put_flag(resolved, "flagMissing", plan.flags_missing);
  return plan;
}

}  // namespace netling
