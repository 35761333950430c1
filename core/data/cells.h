#pragma once

#include <cstdint>
#include <string_view>

#include "data/read_options.h"

namespace netling {

/// Bytes that grow without being cleared first. It stands in for std::vector, whose appending takes
/// several calls a byte in a build for size, and a third of the time of reading a file.
class RawBytes {
 public:
  RawBytes() = default;
  RawBytes(const RawBytes& other);
  RawBytes(RawBytes&& other) noexcept { swap(other); }
  RawBytes& operator=(RawBytes other) noexcept {
    swap(other);
    return *this;
  }
  ~RawBytes();

  /// Adds `count` bytes for the caller to write.
  [[gnu::always_inline]] char* extend(std::size_t count) {
    if (count > room_ - size_) reserve(2 * size_ + count);
    size_ += count;
    return bytes_ + size_ - count;
  }
  void shorten(std::size_t size) { size_ = size; }
  /// Makes room for the rest of a file of which `share` has been read. Growing by doubling alone
  /// could hold three times the file at once.
  void expect(double share);

  [[nodiscard]] const char* data() const { return bytes_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  void reserve(std::size_t room);
  void swap(RawBytes& other) noexcept;

  char* bytes_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

/// A list of short texts in one block: their bytes, and four more for each.
class Cells {
 public:
  void add(std::string_view cell);
  void remove_last();
  /// Adds empty cells until there are `count`.
  void pad_to(std::size_t count);
  /// As RawBytes::expect().
  void expect(double share);

  [[nodiscard]] std::size_t size() const { return ends_.size() / sizeof(End); }
  [[nodiscard]] std::size_t bytes() const { return text_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const;

 private:
  using End = std::uint32_t;

  [[nodiscard]] End start_of(std::size_t index) const;

  RawBytes text_;
  RawBytes ends_;
};

/// True for a blank, `NA`, `?` and the other marks of a missing value in any column. `None` and
/// `-` are not among them, because they are also the names of classes.
bool is_missing(std::string_view cell);
/// The same, or with `marks` true for a blank and for those.
bool is_missing(std::string_view cell, const MissingMarks& marks);

/// True for a cell that, among numbers or dates, stands for a missing one: `NA`, `-`, `none`.
bool is_placeholder(std::string_view cell, const MissingMarks& marks = {});

}  // namespace netling
