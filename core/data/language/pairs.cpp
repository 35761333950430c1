#include "data/language/pairs.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/limits.h"
#include "data/language/text_split.h"
#include "data/language/utf8.h"
#include "data/wording.h"

namespace netling {

PairCounts::PairCounts(std::string_view text, const Alphabet& alphabet) : size_(alphabet.size()) {
  // Each stretch starts with the last character of the one before it.
  for (std::size_t at = 0, end = 0; end < text.size(); at = characters_before(text, end, 1)) {
    end = character_start(text, std::min(at + stretch_bytes, text.size()));
    add(text.substr(at, end - at), alphabet);
  }
}

void PairCounts::add(std::string_view stretch, const Alphabet& alphabet) {
  std::size_t at = 0;
  int first = alphabet.index(take_character(stretch, at));
  while (at < stretch.size()) {
    const int second = alphabet.index(take_character(stretch, at));
    const int key = first * static_cast<int>(size_) + second;
    const auto place =
        static_cast<std::size_t>(places_.add({reinterpret_cast<const char*>(&key), sizeof key}));
    if (place == pairs_.size()) pairs_.push_back({first, second});
    ++pairs_[place].count;
    first = second;
  }
}

CountingLosses PairCounts::losses_on(const PairCounts& other) const {
  struct Counts {
    double as_first = 0;
    double as_second = 0;
    double followers = 0;  ///< How many different characters come after it.
  };
  std::vector<Counts> each(size_);
  double all = 0;
  for (const Pair& pair : pairs_) {
    each[pair.first].as_first += pair.count;
    each[pair.second].as_second += pair.count;
    ++each[pair.first].followers;
    all += pair.count;
  }

  CountingLosses sums;
  double predicted = 0;
  for (std::size_t at = 0; at < other.pairs_.size(); ++at) {
    const auto [first, second, times] = other.pairs_[at];
    const std::int32_t own = places_.find(other.places_[at]);
    const double seen = own == Dictionary::absent ? 0 : pairs_[own].count;
    const double alone = (each[second].as_second + 1) / (all + static_cast<double>(size_));
    const double weight = std::max(each[first].followers, 1.0);
    sums.characters -= times * std::log(alone);
    sums.pairs -= times * std::log((seen + weight * alone) / (each[first].as_first + weight));
    predicted += times;
  }
  return {sums.characters / predicted, sums.pairs / predicted};
}

std::vector<std::uint32_t> PairCounts::table() const {
  std::vector<std::uint32_t> counts(size_ * size_);
  for (const Pair& pair : pairs_) counts[pair.first * size_ + pair.second] = pair.count;
  return counts;
}

PairTable count_pairs(const Dataset& data) {
  if (data.kind() != Dataset::Kind::text) {
    refuse(code::bad_argument, {"Only a text has pairs of characters."},
           {"Load the file with kind \"text\"."});
  }
  std::shared_ptr<const Corpus> laid_out = data.corpus();
  if (laid_out->is_list) laid_out = split_list(laid_out->text, 0, 0).corpus;
  const Corpus& corpus = *laid_out;
  check_limit(static_cast<double>(corpus.counts.size()), limits::paired_characters,
              "different characters for a table of pairs");
  const Alphabet alphabet = Alphabet::of(corpus.counts);
  return {alphabet.spellings(), PairCounts(corpus.text, alphabet).table()};
}

}  // namespace netling
