#include "data/cells.h"

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <new>

#include "common/limits.h"
#include "data/characters.h"
#include "data/spellings.h"

namespace netling {

RawBytes::RawBytes(const RawBytes& other) {
  if (other.size_ > 0) std::memcpy(extend(other.size_), other.bytes_, other.size_);
}

RawBytes::~RawBytes() { std::free(bytes_); }

void RawBytes::swap(RawBytes& other) noexcept {
  std::swap(bytes_, other.bytes_);
  std::swap(size_, other.size_);
  std::swap(room_, other.room_);
}

void RawBytes::reserve(std::size_t room) {
  void* larger = std::realloc(bytes_, room);
  if (larger == nullptr) throw std::bad_alloc();
  bytes_ = static_cast<char*>(larger);
  room_ = room;
}

void RawBytes::expect(double share) {
  const auto size = static_cast<double>(size_);
  double wanted = 1.03 * size / share;
  if (static_cast<double>(room_) >= std::min(size / share, 1.25 * size)) return;
  // Early rows say little about the rest, so the store gets there in steps. They are counted from
  // the end, so that the block left behind by the last is small.
  while (wanted > 32 * size) wanted /= 16;
  reserve(static_cast<std::size_t>(std::min(wanted, size + limits::file_bytes)));
}

void Cells::add(std::string_view cell) {
  // Cells are too short for memcpy to pay.
  char* to = text_.extend(cell.size());
  for (const char byte : cell) *to++ = byte;
  const auto end = static_cast<End>(text_.size());
  std::memcpy(ends_.extend(sizeof end), &end, sizeof end);
}

void Cells::remove_last() {
  ends_.shorten(ends_.size() - sizeof(End));
  text_.shorten(start_of(size()));
}

void Cells::pad_to(std::size_t count) {
  while (size() < count) add({});
}

void Cells::expect(double share) {
  text_.expect(share);
  ends_.expect(share);
}

Cells::End Cells::start_of(std::size_t index) const {
  End start = 0;
  if (index > 0) std::memcpy(&start, ends_.data() + (index - 1) * sizeof start, sizeof start);
  return start;
}

std::string_view Cells::operator[](std::size_t index) const {
  assert(index < size());
  const End start = start_of(index);
  return {text_.data() + start, start_of(index + 1) - start};
}

bool is_missing(std::string_view cell) {
  if (cell.empty()) return true;
  const char first = cell.front();
  if (cell.size() > 4 || is_digit(first)) return false;
  // The common words, `no` among them, are told apart without the list.
  if (is_letter(first) && ((first | 32) != 'n' || cell.size() < 2 || (cell[1] | 32) == 'o'))
    return false;
  return is_one_of(cell, spellings::missing);
}

bool is_missing(std::string_view cell, const MissingMarks& marks) {
  if (!marks || cell.empty()) return is_missing(cell);
  const std::string_view plain = without_zero_fraction(cell);
  return std::ranges::any_of(
      *marks, [&](std::string_view mark) { return same_text(without_zero_fraction(mark), plain); });
}

bool is_placeholder(std::string_view cell, const MissingMarks& marks) {
  if (is_missing(cell, marks)) return true;
  if (marks || cell.size() > 4 || (is_letter(cell[0]) && (cell[0] | 32) != 'n')) return false;
  // Eurostat flags its missing values too.
  return cell.starts_with(": ") || is_one_of(cell, spellings::placeholders);
}

}  // namespace netling
