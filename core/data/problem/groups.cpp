#include "data/problem/groups.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/categories.h"
#include "data/json_fields.h"
#include "data/pictures/derived.h"
#include "data/problem/copies.h"
#include "data/problem/near_copies.h"

namespace netling {
namespace {

/// `300` is the first part of `300_1`, and `a-b` the first two of `a-b-c`.
std::string_view first_parts(std::string_view cell, int parts) {
  std::size_t end = cell.find_first_of(id_separators);
  while (--parts > 0 && end != std::string_view::npos) {
    end = cell.find_first_of(id_separators, end + 1);
  }
  return cell.substr(0, end);
}

std::vector<std::int32_t> prefix_codes(const Column& column, std::size_t rows, int parts) {
  Dictionary prefixes;
  std::vector<std::int32_t> codes(rows, Distinct::missing);
  for (Row row = 0; row < rows; ++row) {
    const std::string cell = column.written(row);
    if (!std::isnan(Variable::of(column)[row])) codes[row] = prefixes.add(first_parts(cell, parts));
  }
  return codes;
}

}  // namespace

Json Groups::setting(const Table& table) const {
  if (kind == Kind::identical || kind == Kind::bursts) return true;
  if (kind == Kind::column) return table.columns[columns[0]].name;
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const int index : columns) names.push_back(table.columns[index].name);
  Json json;
  put_texts(json, "columns", names);
  if (kind == Kind::prefix) put_number(json, "prefix", parts);
  if (kind == Kind::near) put_number(json, "within", distance);
  return json;
}

std::string Groups::description(const Table& table) const {
  if (kind == Kind::identical) return "Identical rows";
  if (kind == Kind::bursts) return "Pictures that are almost the same";
  Mentions names;
  for (const int index : columns) names.add({in_quotes(table.columns[index].name)});
  if (kind == Kind::column) return join({"Rows that share a value of ", names.text()});
  if (kind != Kind::prefix) {
    return join(
        {"Rows that are ", kind == Kind::near ? "almost " : "", "identical in ", names.text()});
  }
  const auto row = static_cast<Row>(std::ranges::max_element(codes) - codes.begin());
  const std::string cell = table.columns[columns[0]].written(row);
  return join({"Rows whose ", names.text(), " starts alike (", in_quotes(first_parts(cell, parts)),
               " in ", in_quotes(cell), ")"});
}

std::optional<Groups> burst_groups(const Dataset& data) {
  if (data.derived_pictures() == nullptr || !has_pictures(data) ||
      data.frame().fit == Fit::stretch) {
    return {};
  }
  const Bursts& bursts = find_bursts(data);
  Groups groups{.kind = Groups::Kind::bursts, .codes = bursts.codes};
  if (bursts.uniform_classes.empty()) return groups;
  Mentions names;
  for (const std::string& label : bursts.uniform_classes) names.add({in_quotes(label)});
  groups.caution = join({"The pictures of ", names.text(),
                         " are nearly all one or two bursts, so those that are held out are almost "
                         "the same as some that are trained on. The scores will flatter. Add "
                         "pictures from other places, angles or days."});
  return groups;
}

std::vector<int> identical_columns(const Problem::State& state) {
  std::vector<int> columns;
  for (int index = 0; index < std::ssize(state.usages); ++index) {
    const Usage::Kind kind = state.usages[index].kind;
    if (kind != Usage::Kind::row_number && kind != Usage::Kind::id && !state.is_target(index)) {
      columns.push_back(index);
    }
  }
  return columns;
}

Groups with_codes(Groups groups, const Problem::State& state) {
  const Table& table = state.table();
  if (state.data.kind() != Dataset::Kind::table) {
    groups.codes = ComparedRows(state.data.inputs()).alike().codes;
  } else if (groups.kind == Groups::Kind::column) {
    groups.codes = categories_of(table.columns[groups.columns[0]], state.match_case).codes;
  } else if (groups.kind == Groups::Kind::prefix) {
    groups.codes = prefix_codes(table.columns[groups.columns[0]], table.rows, groups.parts);
  } else if (groups.kind == Groups::Kind::near) {
    groups.codes = NearRows(table, groups.columns).groups(groups.distance);
  } else {
    groups.codes = ComparedRows(table, groups.columns).alike().codes;
  }
  return groups;
}

int governing_column(const Problem::State& state, const Json& name, std::string_view place) {
  const int index = state.finder.require(text_of(name), place);
  if (state.is_target(index)) {
    refuse_at(code::bad_recipe, {place}, {in_quotes(text_of(name)), " is the target."},
              {"Name another column."});
  }
  return index;
}

Groups stated_groups(const Problem::State& state, const Json& setting) {
  using enum Groups::Kind;
  if (setting.is_boolean()) {
    if (std::optional<Groups> found = burst_groups(state.data)) return *std::move(found);
    return with_codes({identical, identical_columns(state)}, state);
  }
  if (setting.is_string()) {
    return with_codes({column, {governing_column(state, setting, "split.group")}}, state);
  }
  Groups groups{.parts = static_cast<int>(number_at(setting, "prefix")),
                .distance = number_at(setting, "within")};
  groups.kind = groups.parts > 0 ? prefix : groups.distance > 0 ? near : alike;
  for (const Json& name : list_at(setting, "columns")) {
    groups.columns.push_back(governing_column(state, name, "split.group.columns"));
    if (groups.distance > 0 && !state.table().columns[groups.columns.back()].is_numeric()) {
      refuse_at(code::bad_recipe, {"split.group.within"},
                {"is for numbers, but ", in_quotes(text_of(name)), " holds words."},
                {"Remove that column."});
    }
  }
  if (groups.parts > 0 && (groups.columns.size() > 1 || groups.distance > 0)) {
    refuse_at(code::bad_recipe, {"split.group.prefix"}, {"takes one column, and no within."});
  }
  return with_codes(std::move(groups), state);
}

}  // namespace netling
