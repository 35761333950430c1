#include "data/language/recitation.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "data/distinct.h"
#include "data/language/utf8.h"

namespace netling {
namespace {

double recited_items(std::string_view sample, std::string_view train) {
  Dictionary items;
  std::vector<std::int32_t> written;
  while (!sample.empty()) written.push_back(items.add(next_line(sample)));
  std::vector<bool> is_found(items.size());
  for (next_line(train); !train.empty();) {
    const std::int32_t item = items.find(next_line(train));
    if (item != Dictionary::absent) is_found[item] = true;
  }
  const auto found = std::ranges::count_if(written, [&](auto item) { return is_found[item]; });
  return static_cast<double>(found) / static_cast<double>(written.size());
}

/// A sample's runs of `length` bytes, to be looked for in a long text.
class SampleRuns {
 public:
  SampleRuns(std::string_view sample, std::size_t length) : length_(length) {
    for (std::size_t at = 0; at + length <= sample.size(); ++at) {
      places_.push_back(runs_.add(sample.substr(at, length)));
      may_match_[filter_of(sample.substr(at, length))] = true;
    }
    is_found_.resize(runs_.size());
  }

  [[gnu::noinline]] void look_in(std::string_view stretch) {
    for (std::size_t at = 0; at + length_ <= stretch.size(); ++at) {
      const std::string_view run(stretch.data() + at, length_);
      if (!may_match_[filter_of(run)]) continue;
      if (const std::int32_t place = runs_.find(run); place != Dictionary::absent) {
        is_found_[place] = true;
      }
    }
  }

  /// How many of the sample's bytes lie in a run that was found.
  [[nodiscard]] std::size_t covered() const {
    std::size_t count = 0;
    std::size_t end = 0;
    for (std::size_t at = 0; at < places_.size(); ++at) {
      if (!is_found_[places_[at]]) continue;
      count += at + length_ - std::max(at, end);
      end = at + length_;
    }
    return count;
  }

 private:
  static constexpr unsigned filter_bits = 18;

  /// A hash of a run's first and last eight bytes, which rules out nearly every place in the text.
  static std::size_t filter_of(std::string_view run) {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::memcpy(&first, run.data(), sizeof first);
    std::memcpy(&last, run.data() + run.size() - sizeof last, sizeof last);
    return scrambled(first + 3 * last) >> (64 - filter_bits);
  }

  std::size_t length_;
  Dictionary runs_;
  std::vector<std::int32_t> places_;  // in runs_, of the run at each byte of the sample
  std::vector<bool> may_match_ = std::vector<bool>(1U << filter_bits);
  std::vector<bool> is_found_;
};

}  // namespace

double recited_share(std::string_view sample, const TextSplit& split) {
  if (sample.empty()) return 0;
  const std::string_view train = split.train();
  if (split.is_list) return recited_items(sample, train);
  // A shorter text has fewer runs for a sample to meet by chance.
  const auto telling = 2 * static_cast<std::size_t>(std::bit_width(train.size()));
  const std::size_t length = std::clamp<std::size_t>(telling, 8, recited_bytes);
  SampleRuns runs(sample, length);
  for (std::size_t at = 0; at < train.size(); at += stretch_bytes) {
    runs.look_in(train.substr(at, stretch_bytes + length - 1));
  }
  return static_cast<double>(runs.covered()) / static_cast<double>(sample.size());
}

}  // namespace netling
