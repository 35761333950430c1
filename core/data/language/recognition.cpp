#include "data/language/recognition.h"

#include <algorithm>
#include <string>
#include <vector>

#include "data/distinct.h"
#include "data/language/utf8.h"
#include "data/reading/arff.h"
#include "data/reading/heading.h"
#include "data/reading/json_rows.h"

// The shares here were tried on books, licences, manuals, source code and word lists in several
// scripts, and on the tables of tests/support/kinds-of-table.ts.
namespace netling {
namespace {

/// The start of a text, as its lines that are not blank.
struct Excerpt {
  explicit Excerpt(std::string_view text) {
    constexpr std::size_t most_bytes = 65'536;
    constexpr std::size_t most_lines = 1'000;
    text = text.substr(0, text_length(text.substr(0, most_bytes)));
    while (!text.empty() && lines.size() < most_lines) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      take_prefix(text, {"\r\n", "\r", "\n"});
      if (!trimmed(line).empty()) {
        lines.push_back(line);
        characters += static_cast<double>(count_characters(trimmed(line)));
      } else if (!lines.empty() && !text.empty()) {
        ++blank_lines;
      }
    }
  }

  [[nodiscard]] double count() const { return static_cast<double>(lines.size()); }
  template <class Test>
  [[nodiscard]] double share(Test test) const {
    return static_cast<double>(std::ranges::count_if(lines, test)) / count();
  }

  std::vector<std::string_view> lines;
  double blank_lines = 0;
  double characters = 0;
};

/// The parts of a line between any of `marks`, without the empty ones.
std::vector<std::string_view> parts_between(std::string_view line, std::string_view marks) {
  std::vector<std::string_view> parts;
  while (!line.empty()) {
    const std::string_view part = line.substr(0, line.find_first_of(marks));
    if (!part.empty()) parts.push_back(part);
    line.remove_prefix(std::min(part.size() + 1, line.size()));
  }
  return parts;
}

bool ends_sentence(std::string_view line) {
  line = trimmed(line);
  take_suffix(line, {"\"", "'", "”", "’", "»", ")"});
  return take_suffix(line, {".", ",", ";", ":", "!", "?", "{", "}", "…", "।", "؟", "،"}) ||
         line.find("。") != std::string_view::npos || line.find("，") != std::string_view::npos;
}

/// How a separator cuts the lines, leaving aside those within quotes.
struct Cuts {
  Cuts(const Excerpt& excerpt, char separator) {
    bool is_quoted = false;
    for (std::string_view line : excerpt.lines) {
      if (!is_quoted) records.emplace_back();
      // Source code has tabs before its lines, and semicolons or commas after them.
      line = trimmed(line);
      for (std::size_t at = 0; at < line.size(); ++at) {
        const bool may_open = at == 0 || line[at - 1] == separator || line[at - 1] == '"';
        if (line[at] == '"') is_quoted = !is_quoted && may_open;
        if (is_quoted || line[at] != separator || at + 1 == line.size()) continue;
        ++records.back().count;
        if (line[at + 1] != ' ') ++records.back().tight;
      }
    }
  }

  /// Nearly all records have one number of cells.
  [[nodiscard]] bool are_even() const {
    std::vector<std::size_t> by_count;
    for (const Record record : records) {
      by_count.resize(std::max(by_count.size(), record.count + 1));
      if (record.count > 0) ++by_count[record.count];
    }
    const std::size_t most = std::ranges::max(by_count);
    return most >= 2 && 4 * most >= 3 * records.size();
  }

  /// Most records have separators, and without the space that follows a comma in a sentence.
  [[nodiscard]] bool are_tight() const {
    const auto is_tight = [](Record record) { return 2 * record.tight > record.count; };
    return 2 * std::ranges::count_if(records, is_tight) >= std::ssize(records);
  }

  struct Record {
    std::size_t count = 0;
    std::size_t tight = 0;  ///< Those without a space after them.
  };
  std::vector<Record> records;
};

/// Numbers and dates make up much of it, or stand at the same end of nearly every line.
bool is_full_of_values(const Excerpt& excerpt) {
  double parts = 0;
  double values = 0;
  double first = 0;
  double last = 0;
  for (const std::string_view line : excerpt.lines) {
    const std::vector<std::string_view> own = parts_between(line, " \t,;|\"");
    for (const std::string_view& part : own) {
      ++parts;
      if (!has_digit(part) || !is_value(part)) continue;
      ++values;
      if (&part == &own.front() && !ends_sentence(line)) ++first;
      if (&part == &own.back() && !ends_sentence(line)) ++last;
    }
  }
  return values >= 0.3 * parts || std::max(first, last) >= 0.75 * excerpt.count();
}

/// Words in columns: lined up with runs of spaces, or the same three or more in every line.
bool has_columns_of_words(const Excerpt& excerpt) {
  const auto has_gap = [](std::string_view line) {
    return trimmed(line).find("  ") != std::string_view::npos && !ends_sentence(line);
  };
  const std::size_t words = parts_between(excerpt.lines.back(), " ").size();
  const auto has_as_many = [&](std::string_view line) {
    return parts_between(line, " ").size() == words;
  };
  return excerpt.count() >= 2 &&
         (excerpt.share(has_gap) >= 0.75 || (words >= 3 && excerpt.share(has_as_many) >= 0.9));
}

bool has_columns(const Excerpt& excerpt) {
  for (const char separator : {',', '\t', ';', '|'}) {
    const Cuts cuts(excerpt, separator);
    if (cuts.are_even() || cuts.are_tight()) return true;
  }
  return is_full_of_values(excerpt) || has_columns_of_words(excerpt);
}

bool has_items(const Excerpt& excerpt) {
  if (excerpt.count() < 5) return false;
  const bool is_double_spaced = excerpt.blank_lines >= excerpt.count() - 1;
  if (excerpt.blank_lines > 0.05 * excerpt.count() && !is_double_spaced) return false;
  const auto is_indented = [](std::string_view line) { return line[0] == ' ' || line[0] == '\t'; };
  const double indented = excerpt.share(is_indented);
  if (excerpt.share(ends_sentence) > 0.3 || (indented > 0.1 && indented < 0.95)) return false;

  // Long items are single words, as molecules are. Long lines of one length were wrapped.
  const double length = excerpt.characters / excerpt.count();
  const auto is_one_word = [](std::string_view line) {
    return trimmed(line).find(' ') == std::string_view::npos;
  };
  const auto is_as_long_as_first = [&](std::string_view line) {
    return line.size() == excerpt.lines[1].size();
  };
  return length <= 32 || (length <= 120 && excerpt.share(is_one_word) >= 0.9 &&
                          excerpt.share(is_as_long_as_first) < 0.9);
}

/// One column of a few values over and over holds classes.
bool are_mostly_different(const Excerpt& excerpt) {
  Dictionary different;
  for (const std::string_view line : excerpt.lines) different.add(line);
  return different.size() >= std::max<std::size_t>(20, excerpt.lines.size() / 4);
}

bool describes_table(const ReadOptions& options) {
  return options.separator != 0 || options.header || options.decimal != 0 ||
         options.date_order != DateOrder::unknown || options.missing || options.model_columns;
}

}  // namespace

bool is_read_as_text(std::string_view bytes, const ReadOptions& options) {
  if (options.kind != ReadAs::either) return options.kind == ReadAs::text;
  if (describes_table(options)) return false;
  take_prefix(bytes, {"\ufeff"});
  const Excerpt excerpt(bytes);
  if (excerpt.characters < 60 || looks_like_arff(bytes)) return false;
  // JSON is often copied with a code fence or a comment above it.
  const auto body = std::ranges::find_if(excerpt.lines, [](std::string_view line) {
    return !trimmed(line).starts_with("```") && !trimmed(line).starts_with("//");
  });
  if (body != excerpt.lines.end() && looks_like_json(bytes.substr(body->data() - bytes.data()))) {
    return false;
  }
  return !has_columns(excerpt) && (!has_items(excerpt) || are_mostly_different(excerpt));
}

bool looks_like_list(std::string_view text) { return has_items(Excerpt(text)); }

}  // namespace netling
