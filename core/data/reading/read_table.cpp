#include <algorithm>
#include <cstring>

#include "common/error.h"
#include "common/limits.h"
#include "data/dataset.h"
#include "data/json_fields.h"
#include "data/reading/arff.h"
#include "data/reading/dates.h"
#include "data/reading/dialect.h"
#include "data/reading/json_rows.h"
#include "data/reading/lists.h"
#include "data/reading/typing.h"
#include "data/store.h"

namespace netling {
namespace {

void check_text(std::string_view text) {
  check_limit(static_cast<double>(text.size()), limits::file_bytes, "bytes");
  if (const std::size_t bad = text_length(text); bad < text.size()) {
    refuse(code::bad_data,
           {"The file is not a table in UTF-8 text: it has ",
            text[bad] == 0 ? "a zero byte" : "a byte that is no character", " at ",
            position_of(text, bad), "."},
           {"Save it as CSV, in UTF-8."});
  }
  const std::string start = folded(trimmed(text.substr(0, 64)));
  if (start.starts_with("<!doctype") || start.starts_with("<html") || start.starts_with("<?xml")) {
    refuse(code::bad_data, {"The file is a web page or XML, not a table."},
           {"If it came from an "
            "address, use that of the file itself."});
  }
}

/// What was copied from a page often has a code fence around it, and JSON a comment above it.
std::string_view without_wrapping(std::string_view text) {
  for (std::string_view rest = trimmed(text); rest.starts_with("```") || rest.starts_with("//");
       rest = trimmed(text)) {
    if (rest.ends_with("```")) rest.remove_suffix(3);
    text = rest.substr(std::min(rest.find('\n'), rest.size()));
  }
  return text;
}

/// True when the first line is the name of the one column, or list, that a model reads.
bool starts_with_model_column(std::string_view text, const ReadOptions& options) {
  if (!options.model_columns || options.model_columns->empty()) return false;
  const std::string_view line = trimmed(text.substr(0, text.find_first_of("\r\n")));
  return std::ranges::all_of(*options.model_columns, [&](const std::string& name) {
    return name == line || list_of_part(name) == line;
  });
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  // A zero byte is no text, but it is UTF-8.
  for (std::size_t at = 0; (at += text_length(bytes.substr(at))) < bytes.size(); ++at) {
    if (bytes[at] != 0) return false;
  }
  return true;
}

ReadOptions read_options(const Json& options) {
  static constexpr std::string_view schema = R"({"type":"object","properties":{
"kind":{"enum":["table","text"]},"separator":{"type":"string"},"header":{"type":"boolean"},
"modelColumns":{"type":"array","items":{"type":"string"}},
"decimal":{"enum":[".",","]},"dateOrder":{"enum":["dmy","mdy","ymd"]},
"missing":{"type":"array","maxItems":100,"items":{"type":"string"}}}})";
  ReadOptions read;
  if (options.is_null()) return read;
  const Json given = resolve_as(code::bad_argument, options, schema, "options");
  if (const Json* kind = field(given, "kind")) {
    read.kind = text_of(*kind) == "text" ? ReadAs::text : ReadAs::table;
  }
  if (const Json* separator = field(given, "separator")) {
    const std::string_view name = text_of(*separator);
    read.separator = name == "tab" || name == "\\t" ? '\t'
                     : name == "space"              ? ' '
                     : name.size() == 1             ? name[0]
                                                    : '\0';
    if (read.separator == 0 || std::strchr("\"\r\n", read.separator) != nullptr) {
      refuse_at(code::bad_argument, {"options.separator"},
                {R"(expected one character such as ";", or "tab" or "space", but got )",
                 in_quotes(name), "."});
    }
  }
  if (const Json* header = field(given, "header")) read.header = header->get<bool>();
  if (field(given, "modelColumns") != nullptr) {
    read.model_columns.emplace();
    for (const Json& name : list_at(given, "modelColumns")) {
      read.model_columns->push_back(text_of(name));
    }
  }
  if (const Json* decimal = field(given, "decimal")) read.decimal = text_of(*decimal)[0];
  if (const Json* order = field(given, "dateOrder")) read.date_order = order_named(text_of(*order));
  if (field(given, "missing") != nullptr) {
    read.missing.emplace();
    for (const Json& mark : list_at(given, "missing")) {
      read.missing->emplace_back(trimmed(text_of(mark)));
    }
  }
  return read;
}

Dataset read_table(std::string_view text, const ReadOptions& options) {
  check_text(text);
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  if (text.ends_with('\x1a')) text.remove_suffix(1);  // the end mark of DOS

  const auto store = std::make_shared<Dataset::Store>();
  Table& table = store->table;
  if (looks_like_arff(text)) {
    table = read_arff(text, options);
    return Dataset(store);
  }
  char separator = options.separator;
  if (const std::string_view json = without_wrapping(text);
      separator == 0 && looks_like_json(json)) {
    table = read_json_rows(json, options);
  } else {
    if (trimmed(text).starts_with("```")) text = json;
    // Excel names the separator in a first line of its own. What is left of it is a blank line.
    if (text.size() > 5 && text.starts_with("sep=") && (text[5] == '\r' || text[5] == '\n')) {
      if (separator == 0) separator = text[4];
      text.remove_prefix(5);
    }
    const bool is_one_column = separator == 0 && starts_with_model_column(text, options);
    Dialect dialect = is_one_column ? Dialect() : find_dialect(text, separator);
    separator = dialect.separator;
    DelimitedReader reader(text, std::move(dialect));
    table = tabulate(reader, options);
    reader.stray_quotes.note(table.notes, "Read a stray quote as text at ");
  }
  name_columns(table);
  if (table.columns.empty()) refuse(code::bad_data, {"The data is empty: it has no rows."});
  if (may_have_lists(table, options)) split_lists(table, options);
  type_columns(table, options, separator);
  return Dataset(store);
}

}  // namespace netling
