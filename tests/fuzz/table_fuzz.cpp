#include "common/limits.h"
#include "data/reading/row_counter.h"
#include "data/table.h"
#include "fuzz.h"

namespace netling::fuzz {

void try_input(std::string_view input) {
  // The length picks the settings, so that every input is a file just as a user would have it.
  const std::size_t choice = input.size() % 16;
  ReadOptions options;
  if (choice == 1) options.separator = ' ';
  if (choice == 2 || choice == 3) options.header = choice == 2;
  if (choice == 4) options.decimal = ',';
  if (choice == 5) options.date_order = DateOrder::mdy;
  if (choice == 14) {
    RowCounter counter;
    const std::size_t half = input.size() / 2;
    if (counter.take(input.substr(0, half), limits::file_bytes, options)) {
      counter.take(input.substr(half), limits::file_bytes, options);
    }
  }
  const Dataset data = read_table(input, options);

  const std::vector<std::string> names = data.table().names();
  Json recipe{{"target", names.back()}};
  if (choice == 6) recipe["split"] = {{"time", names.front()}, {"test", 0.3}};
  if (choice == 7) recipe["split"] = {{"group", names.front()}, {"validation", 0.3}};
  if (choice == 8) recipe["task"] = "classification";
  if (choice == 9) recipe["task"] = "regression";
  if (choice == 10) recipe["matchCase"] = true;
  if (choice == 11) recipe["derived"] = {"squares", "sines"};
  if (choice == 12) recipe["columns"][names.front()] = "oneHot";
  if (choice == 13) recipe["columns"][names.front()] = {{"type", "number"}, {"clip", true}};
  if (choice == 14) recipe["columns"][names.front()] = "text";
  if (choice == 15) recipe["columns"][names.front()] = "embedding";

  static const Encoder other = [] {
    const Problem problem(read_table("a;b;c;y\n1,5;x;13/01/2020;0\n2;z;14/01/2020;1\n"),
                          {{"target", "y"}});
    return problem.fit(problem.rows());
  }();
  try {
    (void)Json(other.encode_with_answers(data).notes).dump();
  } catch (const Error& error) {
    require(is_utf8(error.what()), "messages are UTF-8");
  }
  use_data(data, recipe);
}

}  // namespace netling::fuzz
