#include "common/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <vector>

namespace netling {
namespace {

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Edits between two names, whatever their letter case. Swapping neighbours is one edit.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

void TextPart::append_to(std::string& out) const {
  if (!is_number_) {
    out += text_;
    return;
  }
  const bool whole = std::abs(number_) < 1e18 && number_ == std::trunc(number_);
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), whole ? "%.0f" : "%g", number_);
  out += digits.data();
}

std::string join(TextParts parts) {
  std::string out;
  for (const TextPart& part : parts) part.append_to(out);
  return out;
}

std::string position_of(std::string_view text, std::size_t byte) {
  const std::string_view before = text.substr(0, byte);
  const std::size_t line_start = before.rfind('\n') + 1;  // npos + 1 is 0
  return join(
      {"line ", std::ranges::count(before, '\n') + 1, ", column ", before.size() - line_start + 1});
}

std::string suggest(std::string_view name, std::span<const std::string> known) {
  constexpr std::size_t longest_compared = 64;
  constexpr std::size_t most_listed = 24;
  name = name.substr(0, longest_compared);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(1, (name.size() + 1) / 3) + 1;
  for (const std::string& candidate : known) {
    std::size_t edits = distance(name, std::string_view(candidate).substr(0, longest_compared));
    // A name cut short, such as "batch" for "batchSize", is near however much is missing.
    if (name.size() >= 4 && candidate.starts_with(name)) edits = 1;
    if (edits < least) {
      least = edits;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return join({"Did you mean \"", *nearest, "\"?"});
  if (known.empty()) return "There is nothing to choose from.";

  std::string list = "The choices are ";
  for (std::size_t i = 0; i < std::min(known.size(), most_listed); ++i) {
    list += join({i == 0 ? "" : ", ", "\"", known[i], "\""});
  }
  if (known.size() > most_listed) list += join({" and ", known.size() - most_listed, " more"});
  return list + ".";
}

}  // namespace netling
