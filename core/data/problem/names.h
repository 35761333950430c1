#pragma once

#include <string_view>

// What a column's name says about it.
namespace netling {

/// True when one of the name's words, or its singular, is among the space-separated `words`.
bool name_has(std::string_view name, std::string_view words);

/// True for `id`, `CustomerId`, `order_no` and `customerid`, but not for `paid` or `id_score`.
bool names_an_id(std::string_view name);

/// True when the name speaks of someone who can have many rows: `patient`, `CustomerId`.
bool names_an_owner(std::string_view name);

/// True when it says nothing more than that: `patient`, `patient name`.
bool names_only_an_owner(std::string_view name);

/// True for `review`, `job_title` and `product name`.
bool names_a_text(std::string_view name);

/// True for `name`, `author` and `address`, which tell who someone is.
bool names_a_person(std::string_view name);

/// True for `type` and `region`, which many unlike rows share.
bool names_a_kind(std::string_view name);

/// True for `zip` and `product_code`, whose numbers name things and measure nothing.
bool names_a_code(std::string_view name);

/// True for `year`, `price` and `hours`.
bool names_a_measure(std::string_view name);

/// True for `year`, `t` and `timestamp`, but not for `age` or `hours_worked`.
bool names_a_time(std::string_view name);

/// True for `date_of_birth` and `YearBuilt`, which describe a row and do not say when it was taken.
bool names_an_origin(std::string_view name);

}  // namespace netling
