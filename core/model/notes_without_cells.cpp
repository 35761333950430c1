#include "model/notes_without_cells.h"

#include <string_view>

#include "data/table.h"
#include "data/wording.h"
#include "model/overview.h"
#include "model/recipe_schema.h"

namespace netling {
namespace {

void add_choices(const Json& schema, Dictionary& quotes) {
  if (!schema.is_structured()) return;
  if (schema.contains("enum")) {
    for (const Json& choice : schema["enum"]) quotes.add(choice.dump());
  }
  for (const Json& part : schema) add_choices(part, quotes);
}

Dictionary harmless_quotes(const Model& model) {
  Dictionary quotes;
  add_choices(recipe_schema(), quotes);
  const Encoder& encoder = model.encoder();
  for (const auto& names : {encoder.columns(), encoder.targets(), encoder.labels()}) {
    for (const std::string& name : names) quotes.add(in_quotes(name));
  }
  if (const auto& overview = model.extras().overview) {
    for (const ColumnOverview& column : overview->columns) quotes.add(in_quotes(column.name));
  }
  return quotes;
}

std::string without_cells(std::string_view note, const Dictionary& harmless) {
  const auto take = [&](std::size_t size) {
    const std::string_view taken = note.substr(0, size);
    note.remove_prefix(taken.size());
    return taken;
  };
  std::string text(take(note.find('"')));
  while (!note.empty()) {
    const std::size_t close = note.find('"', 1);
    const std::string_view quote = take(close == std::string_view::npos ? close : close + 1);
    const std::string_view after = take(note.find('"'));
    if (harmless.find(quote) >= 0) {
      text += join({quote, after});
      continue;
    }
    // In `"1,5" as 1.5 in "size"`, the number is the cell too.
    const std::size_t as = after.ends_with(" in ") ? after.find(" as ") : std::string_view::npos;
    text += join({"\"…\"", after.substr(0, as), as == std::string_view::npos ? "" : " as … in "});
  }
  return text;
}

}  // namespace

std::vector<std::string> notes_without_cells(const Model& model) {
  if (model.report().is_null()) return {};
  const Dictionary harmless = harmless_quotes(model);
  auto notes = model.report().at("notes").get<std::vector<std::string>>();
  for (std::string& note : notes) note = without_cells(note, harmless);
  return notes;
}

}  // namespace netling
