// The update of some rows of an embedding table.

#include <cassert>

#include "compute/update_rules.h"

namespace netling {
namespace {

using rules::Penalties;

struct TableRows {
  int offset;
  int width;
  const int* rows;
  int count;
  const float* gradient;
};

bool is_all_zero(const float* numbers, int count) {
  simd::Ints any{};
  for (int at = 0; at < count; at += lanes) any |= simd::load(numbers + at) != 0;
  return simd::lane_bits(any) == 0;
}

template <Update::Rule rule, Penalties penalties>
[[gnu::noinline]] void update_table(const Update& given, const TableRows table) {
  const Update update = given;
  for (int row = 0; row < table.count; ++row) {
    const float* const gradient = table.gradient + row * table.width;
    if (is_all_zero(gradient, table.width)) continue;
    const int offset = table.offset + (table.rows != nullptr ? table.rows[row] : row) * table.width;
    for (int at = 0; at < table.width; at += lanes) {
      rules::update_vector<rule, penalties>(update, offset + at, simd::load(gradient + at));
    }
    if (update.flushes) rules::flush(update, penalties, offset, table.width);
  }
}

}  // namespace

void Update::apply_rows(int offset, int width, const int* rows, int count,
                        const float* gradient) const {
  assert(offset < penalised);
  rules::update_with(*this, rules::penalties_of(*this), offset, 0,
                     [&]<Rule rule, Penalties penalties>() {
                       update_table<rule, penalties>(*this, {offset, width, rows, count, gradient});
                     });
}

}  // namespace netling
