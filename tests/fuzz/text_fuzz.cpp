#include "data/language/pairs.h"
#include "data/language/recitation.h"
#include "data/language/utf8.h"
#include "data/language/windows.h"
#include "fuzz.h"

namespace netling::fuzz {

void try_input(std::string_view input) {
  // The length picks the settings, so that every input is a file just as a user would have it.
  const std::size_t choice = input.size() % 8;
  const Dataset data =
      read_table_or_text(std::string(input), {.kind = choice == 0 ? ReadAs::either : ReadAs::text});
  (void)describe(data).dump();
  if (data.kind() != Dataset::Kind::text) return;
  (void)count_pairs(data);

  Json recipe = Json::object();
  if (choice % 2 == 1) recipe["list"] = choice > 4;
  if (choice % 3 == 1) recipe["context"] = choice;
  if (choice == 2) recipe["split"] = {{"validation", 0.5}};
  const Problem problem(data, recipe);
  const Windows& windows = *problem.windows();
  const auto context = static_cast<std::size_t>(windows.language().context);
  std::size_t predicted = 0;
  for (Row row = 0; row < windows.count(); ++row) {
    predicted += count_characters(windows.text(row)) - 1;
    const std::string_view turned = windows.text(row, 0.7F);
    const std::size_t length = count_characters(turned);
    require(is_utf8(turned) && length >= 2 && length <= context + 1, "a window fits the context");
  }
  require(predicted + 1 == windows.split().corpus->characters, "each character is predicted once");
  const double recited = recited_share(data.corpus()->text, windows.split());
  require(recited >= 0 && recited <= 1, "what is recited is a share");
}

}  // namespace netling::fuzz
