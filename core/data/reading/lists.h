#pragma once

// A list of numbers in a cell, such as `[0.1, 0.2]` under `input`, is the columns `input[0]` and
// `input[1]`.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "data/table.h"

namespace netling {

struct ListLength {
  std::string name;
  std::size_t length = 0;
};

/// `input` for `input[0]`, and nothing for a name of another form.
std::optional<std::string_view> list_of_part(std::string_view name);

std::string part_name(std::string_view list, std::size_t index);

/// In a list, true is 1 and false is 0.
std::string_view as_list_item(std::string_view value);

/// A quick look at an untyped table, which spares most from split_lists().
bool may_have_lists(const Table& table, const ReadOptions& options);

/// Replaces each untyped column of equally long lists by its parts. Lists that are one-hot rows
/// also leave their class numbers under their own name. In a scored file it splits those that the
/// model reads, and keeps them too.
void split_lists(Table& table, const ReadOptions& options);

/// The lists among a table's columns.
std::vector<ListLength> lists_in(const Table& table);

/// Refuses a table whose lists are of other lengths than in training.
void check_list_lengths(std::span<const ListLength> trained, const Table& table);

/// In a recipe's checked data settings, replaces a list's name under `target` or `columns` by
/// those of its parts. A one-hot list is a class as a target, and its parts as an input.
void name_list_parts(Json& settings, const Table& table);

}  // namespace netling
