#include "data/problem/target.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "common/fields.h"
#include "common/limits.h"
#include "data/categories.h"
#include "data/json_fields.h"
#include "data/problem/association.h"
#include "data/problem/infer_task.h"
#include "data/problem/one_answer.h"
#include "data/problem/several_targets.h"
#include "data/problem/usage.h"
#include "data/reading/numbers.h"

namespace netling {
namespace {

constexpr const char* folder_advice =
    " If these are pictures, put those of each class in a folder of their own: cats/, dogs/.";

/// `stated` is the recipe, if it may mean a target with one answer.
std::vector<std::string> labels_of(const Table& table, const Column& column, bool match_case,
                                   const Json* stated) {
  const Distinct values =
      column.is_numeric() ? distinct_numbers(column.numbers) : categories_of(column, match_case);
  if (values.size() > limits::categories) {
    refuse(code::over_limit,
           {"The target ", in_quotes(column.name), " has ", values.size(),
            " classes, and the limit is ", limits::categories, "."},
           {}, {"target"});
  }
  std::vector<std::string> labels;
  Dictionary keys;  // numbers that differ only past their written digits are one class
  for (const Row row : values.rows) {
    keys.add(category_key(column.spelling(row), match_case));
    if (keys.size() > labels.size()) labels.push_back(column.spelling(row));
  }
  if (labels.size() == 1) {
    if (stated != nullptr) {
      if (auto classes = classes_beside(labels[0], *stated); !classes.empty()) return classes;
    }
    refuse(code::bad_data,
           {"Every row has the same target, ", in_quotes(labels[0]), " in ", in_quotes(column.name),
            ", so there is nothing to learn."},
           {"It takes at least two classes.",
            table.answer_columns == table.columns.size() ? folder_advice : ""},
           {"target"});
  }
  if (table.answers == Table::Answers::class_numbers) {
    // Class k is output k, even when some class has no rows.
    labels.resize(static_cast<std::size_t>(std::ranges::max(column.numbers)) + 1);
    for (std::size_t label = 0; label < labels.size(); ++label) labels[label] = join({label});
  }
  sort_spellings(labels);
  return labels;
}

int choose_positive(const Target& target, const Json* named, bool match_case) {
  if (named == nullptr) {
    const int clear = true_like(target.labels[0], target.labels[1]);
    return clear >= 0 ? clear : target.counts[0] < target.counts[1] ? 0 : 1;
  }
  const std::string name = spelling_of(*named);
  if (const int label = find_category(name, target.labels, match_case); label >= 0) return label;
  refuse_at(code::bad_recipe, {"positive"}, {"the target has no class ", in_quotes(name), "."},
            {suggest(name, target.labels)});
}

/// Beside a `Maybe`, there is no being sure that `Y` and `Yes` are one class.
void note_like_answers(std::span<const std::string> labels, Notes& notes) {
  for (const Answer answer : {Answer::yes, Answer::no}) {
    Mentions alike;
    bool has_word = false;
    for (const std::string& label : labels) {
      if (answer_of(label) != answer) continue;
      alike.add({in_quotes(label)});
      has_word = has_word || label.size() > 1;
    }
    if (alike.count() < 2 || !has_word) continue;
    alike.note(notes, "These labels are separate classes: ",
               ". If they are one answer, spell them alike.");
  }
}

void find_classes(Target& target, const Table& table, const Json& recipe, const Json& whole,
                  Notes& notes) {
  const bool match_case = flag_at(recipe, "matchCase");
  const Column& column = table.columns[target.columns[0]];
  target.labels = labels_of(table, column, match_case, target.has_one_answer ? &whole : nullptr);
  target.classes = match_categories(column, target.labels, match_case);
  target.counts.resize(target.labels.size());
  for (Row row = 0; row < table.rows; ++row) {
    if (target.classes[row] < 0) continue;
    target.rows.push_back(row);
    ++target.counts[target.classes[row]];
  }

  const Json* positive = field(recipe, "positive");
  if (target.labels.size() != 2 && positive != nullptr) {
    refuse_at(code::bad_recipe, {"positive"},
              {"is for two classes, but the target has ", target.labels.size(), "."},
              {"Remove it."});
  }
  if (target.labels.size() == 2 && choose_positive(target, positive, match_case) == 0) {
    std::swap(target.labels[0], target.labels[1]);
    std::swap(target.counts[0], target.counts[1]);
    for (const Row row : target.rows) target.classes[row] = 1 - target.classes[row];
  }
  if (!match_case) note_like_answers(target.labels, notes);
  Mentions single;
  for (std::size_t label = 0; label < target.labels.size(); ++label) {
    if (target.counts[label] == 1) single.add({in_quotes(target.labels[label])});
  }
  if (target.rows.size() >= few_rows) {
    single.note(notes, "A class with one row cannot be both learnt and tested: ",
                ". Check it for a slip in the label.");
  }
}

void find_values(Target& target, const Table& table) {
  for (const int index : target.columns) {
    const Column& column = table.columns[index];
    if (column.numbers.empty()) {
      check_one_unit(column);
      refuse(code::bad_data,
             {"Regression needs numbers, but the target ", in_quotes(column.name),
              " holds such values as ", in_quotes(column.written(column.values.rows.back())), "."},
             {}, {"task"});
    }
    if (column.distinct == 1 && target.columns.size() == 1 && !target.has_one_answer) {
      refuse(code::bad_data,
             {"Every row has the same target in ", in_quotes(column.name),
              ", so there is nothing to learn."},
             {}, {"target"});
    }
  }
  for (Row row = 0; row < table.rows; ++row) {
    const auto lacks = [&](int index) { return std::isnan(table.columns[index].numbers[row]); };
    if (std::ranges::none_of(target.columns, lacks)) target.rows.push_back(row);
  }
  if (target.rows.empty())
    refuse(code::bad_data, {"No row has all of the targets."}, {}, {"target"});
}

/// Names what the dropped rows hold, since `NA` or `None` may have been meant as a class.
void note_missing_targets(const Target& target, const Table& table, Notes& notes) {
  if (target.rows.size() == table.rows) return;
  std::optional<Row> first;
  Dictionary seen;
  Mentions marks;
  for (Row row = 0; row < table.rows; ++row) {
    if (std::ranges::binary_search(target.rows, row)) continue;
    first = first.value_or(row);
    for (const int index : target.columns) {
      const std::string cell = table.columns[index].written(row);
      if (cell.empty() || !std::isnan(Variable::of(table.columns[index])[row])) continue;
      if (std::cmp_equal(seen.add(cell), marks.count())) marks.add({in_quotes(cell)});
    }
  }
  add_note(notes, {"Left out ", counted(table.rows - target.rows.size(), "row"),
                   " without a target, the first at ", table.place(first.value_or(0)), "."});
  marks.note(notes, "In the target, these count as missing: ",
             target.task != Task::classification
                 ? "."
                 : ". To keep one as a class, list the marks that do mean missing (missing).");
}

}  // namespace

std::vector<int> target_columns(const Table& table, const Json* named) {
  std::vector<int> columns;
  if (named == nullptr) {
    if (table.columns.empty()) {
      refuse(code::bad_data, {"The examples have no labels."},
             {"Give their labels with them.", folder_advice});
    }
    if (table.answer_columns == 0) {
      refuse_at(code::bad_recipe, {"target"}, {"is missing."},
                {"Name the column to predict. ", suggest("", table.names())});
    }
    for (std::size_t left = table.answer_columns; left > 0; --left) {
      columns.push_back(static_cast<int>(table.columns.size() - left));
    }
    return columns;
  }
  const ColumnFinder finder(table);
  const std::span<const Json> names =
      named->is_array() ? named->get_ref<const Json::array_t&>() : std::span(named, 1);
  for (const Json& name : names) {
    const int index = finder.require(text_of(name), "target");
    if (std::ranges::count(columns, index) > 0) {
      refuse_at(code::bad_recipe, {"target"}, {"names ", in_quotes(text_of(name)), " twice."});
    }
    columns.push_back(index);
  }
  return columns;
}

std::optional<Range> stated_range(const Json& setting, std::string_view place) {
  if (!setting.is_array()) return {};
  const Range range{setting[0].get<double>(), setting[1].get<double>()};
  if (range.low > range.high) refuse_at(code::bad_recipe, {place}, {"give the lower end first."});
  return range;
}

Json clip_setting(bool clips, const std::optional<Range>& range) {
  if (!range) return clips;
  Json ends = Json::array();
  ends.push_back(range->low);
  ends.push_back(range->high);
  return ends;
}

int true_like(const std::string& first, const std::string& second) {
  const auto says_yes = [](const std::string& label) {
    return answer_of(label) == Answer::yes || is_one_of(folded(label), "positive pos +");
  };
  return says_yes(second) ? 1 : says_yes(first) ? 0 : -1;
}

std::string spelling_of(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "true" : "false";
  return value.is_number() ? number_text(value.get<double>()) : text_of(value);
}

Target choose_target(const Table& table, const Json& recipe, const Json& whole, Json& settings,
                     Notes& notes) {
  Target target;
  target.columns = target_columns(table, field(recipe, "target"));
  std::vector<std::string> names;
  for (const int index : target.columns) {
    const Column& column = table.columns[index];
    if (column.distinct == 0) {
      refuse(code::bad_data, {"Every cell of the target ", in_quotes(column.name), " is missing."},
             {}, {"target"});
    }
    check_doubt(table, column, notes);
    names.push_back(column.name);
  }

  const Column& first = table.columns[target.columns[0]];
  target.has_one_answer = names.size() == 1 && first.distinct == 1 && table.rows < few_rows &&
                          (field(whole, "layers") != nullptr || field(recipe, "task") != nullptr);
  if (const Json* task = field(recipe, "task")) {
    target.task = read_json<Task>(*task);
  } else if (target.has_one_answer) {
    target.task = is_value_to_reach(first, whole) ? Task::regression : Task::classification;
  } else {
    target.task = names.size() > 1 ? infer_several(table, target, whole)
                                   : infer_task(table, target.columns[0], notes);
  }
  if (names.size() > 1) {
    if (target.task == Task::classification) {
      refuse_at(code::bad_recipe, {"target"},
                {"classification takes one column, but there are ", names.size(), "."},
                {"Name one, or set task to \"multiLabel\" or \"regression\"."});
    }
    put_texts(settings, "target", names);
  } else if (table.answer_columns == 0 || field(recipe, "target") != nullptr) {
    put_text(settings, "target", names[0]);
  }
  put_text(settings, "task", name_of(target.task));

  if (target.task == Task::classification) {
    find_classes(target, table, recipe, whole, notes);
    if (target.labels.size() == 2) put_text(settings, "positive", target.labels[1]);
  } else if (field(recipe, "positive") != nullptr) {
    refuse_at(code::bad_recipe, {"positive"},
              {"is for two classes, but the task is ", name_of(target.task), "."}, {"Remove it."});
  } else if (target.task == Task::multi_label) {
    find_labels(target, table, notes);
  } else {
    find_values(target, table);
    target.scales = flag_at(recipe, "scaleTarget", !target.has_one_answer);
    target.clips = target.scales && target.rows.size() >= few_rows;
    if (const Json* clip = field(recipe, "clipTarget")) {
      target.clips = *clip != false;
      target.range = stated_range(*clip, "clipTarget");
    }
    put_flag(settings, "scaleTarget", target.scales);
    put(settings, "clipTarget", clip_setting(target.clips, target.range));
  }
  note_missing_targets(target, table, notes);
  return target;
}

}  // namespace netling
