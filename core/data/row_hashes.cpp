#include "data/row_hashes.h"

#include <bit>

#include "common/random.h"

namespace netling {
namespace {

class RowHash {
 public:
  void add(std::uint64_t place, float number) {
    if (number == 0) return;
    const std::uint64_t entry = place << 32 | std::bit_cast<std::uint32_t>(number);
    state_ = (std::rotl(state_, 23) ^ entry) * 0x9e3779b97f4a7c15U;
  }
  [[nodiscard]] std::uint64_t value() const { return Random(0, Stream::other, state_).bits(); }

 private:
  std::uint64_t state_ = 0;
};

std::uint32_t digest_of_sum(std::uint64_t sum) {
  return static_cast<std::uint32_t>(Random(0, Stream::other, sum).bits() >> 32);
}

}  // namespace

std::vector<std::uint64_t> hash_rows(const Dataset& data, const Encoded& encoded,
                                     std::size_t most_numbers) {
  const bool is_table = data.kind() == Dataset::Kind::table && !encoded.source;
  // An array's own numbers do not depend on what the encoder makes of them.
  const Examples inputs = data.kind() == Dataset::Kind::table ? encoded.examples() : data.inputs();
  const auto size = static_cast<std::size_t>(inputs.shape.size());
  // An odd stride does not keep to one column of an image.
  const std::size_t stride = (size / most_numbers) | 1;
  const std::size_t targets = encoded.targets.size() / data.rows();
  std::vector<float> unpacked(is_table ? size : 0);
  std::vector<std::uint64_t> hashes(data.rows());
  for (Row row = 0; row < hashes.size(); ++row) {
    RowHash hash;
    if (is_table && inputs.shape.is_sequence()) {
      const std::size_t first = inputs.start(row) * inputs.shape.channels;
      for (int at = 0; at < inputs.length(row) * inputs.shape.channels; ++at) {
        hash.add(at, inputs.tokens.empty() ? inputs[first + at] : 1.0F + inputs.tokens[first + at]);
      }
    } else if (is_table) {
      inputs.unpack(row, unpacked.data());
      for (std::size_t at = 0; at < size; ++at) hash.add(at, unpacked[at]);
    } else {
      for (std::size_t at = 0; at < size; at += stride) hash.add(at, inputs[row * size + at]);
    }
    for (const Bags& bags : inputs.bags) {
      for (const Nonzeros::Entry entry : bags[row]) hash.add(entry.index, 1);
    }
    if (!encoded.classes.empty()) hash.add(encoded.classes[row], 1);
    for (std::size_t at = 0; at < targets; ++at) hash.add(at, encoded.targets[row * targets + at]);
    hashes[row] = hash.value();
  }
  return hashes;
}

std::uint32_t digest_of(std::span<const std::uint64_t> hashes, std::span<const Row> rows) {
  std::uint64_t sum = 0;
  for (const Row row : rows) sum += hashes[row];
  return digest_of_sum(sum);
}

std::optional<std::size_t> find_digest(std::span<const std::uint64_t> hashes,
                                       std::span<const Row> rows, std::size_t count,
                                       std::uint32_t digest) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; count > 0 && at < rows.size(); ++at) {
    sum += hashes[rows[at]];
    if (at >= count) sum -= hashes[rows[at - count]];
    if (at + 1 >= count && digest_of_sum(sum) == digest) return at + 1 - count;
  }
  return {};
}

}  // namespace netling
