#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/encoder.h"

// Recognising rows that were seen before, from one short number for many of them together.
namespace netling {

/// A hash of each row's inputs and answers, by the data's own index. It is of a table's encoded
/// inputs, so it does not depend on how the cells were spelt. Of an image or array it takes about
/// `most_numbers`, evenly spread. `encoded` needs no inputs for those.
std::vector<std::uint64_t> hash_rows(const Dataset& data, const Encoded& encoded,
                                     std::size_t most_numbers = 32);

/// 32 bits for these rows, in whatever order. They come from a sum of 64, so not even the digests
/// of two sets that differ by one row tell anything of that row.
std::uint32_t digest_of(std::span<const std::uint64_t> hashes, std::span<const Row> rows);

/// The first place in `rows` from which `count` of them have this digest.
std::optional<std::size_t> find_digest(std::span<const std::uint64_t> hashes,
                                       std::span<const Row> rows, std::size_t count,
                                       std::uint32_t digest);

}  // namespace netling
