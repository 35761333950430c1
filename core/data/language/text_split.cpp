#include "data/language/text_split.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "common/limits.h"
#include "common/random.h"
#include "data/distinct.h"
#include "data/language/utf8.h"
#include "data/wording.h"

namespace netling {
namespace {

template <class Visit>
void each_item(std::string_view lines, Visit visit) {
  while (!lines.empty()) {
    if (const std::string_view item = trimmed(next_line(lines)); !item.empty()) visit(item);
  }
}

}  // namespace

std::string_view TextSplit::train() const {
  return std::string_view(corpus->text).substr(0, boundary);
}

std::string_view TextSplit::validation() const {
  return std::string_view(corpus->text).substr(characters_before(corpus->text, boundary, 1));
}

TextSplit split_running_text(std::shared_ptr<const Corpus> corpus, double share) {
  const auto all = static_cast<double>(corpus->characters);
  // As in nanoGPT, the training part is rounded down. It needs a pair of characters.
  const double held_out = std::min(std::ceil(share * all - 1e-6), std::max(all - 2, 0.0));
  const std::size_t boundary =
      characters_before(corpus->text, corpus->text.size(), static_cast<std::size_t>(held_out));
  return {std::move(corpus), boundary, false};
}

TextSplit split_list(std::string_view lines, double share, std::uint64_t seed) {
  std::size_t items = 0;
  each_item(lines, [&](std::string_view /*item*/) { ++items; });
  check_limit(static_cast<double>(items), limits::rows, "items");
  Dictionary different;
  each_item(lines, [&](std::string_view item) { different.add(item); });

  const auto all = static_cast<double>(different.size());
  const double wanted = std::max(std::round(share * all), share > 0 ? 1.0 : 0.0);
  std::vector<std::uint8_t> is_held_out(different.size());
  std::fill_n(is_held_out.begin(), static_cast<std::ptrdiff_t>(std::min(wanted, all - 1)), 1);
  Random(seed, Stream::split).shuffle(std::span(is_held_out));

  std::string text = "\n";
  text.reserve(lines.size() + 2);
  const auto add_items = [&](std::uint8_t held_out) {
    each_item(lines, [&](std::string_view item) {
      if (is_held_out[different.find(item)] == held_out) (text += item) += '\n';
    });
    return text.size();
  };
  const std::size_t boundary = add_items(0);
  add_items(1);
  return {std::make_shared<Corpus>(std::move(text)), boundary, true};
}

}  // namespace netling
