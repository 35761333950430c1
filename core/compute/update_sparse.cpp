// The fused update of a large layer whose zeros are skipped.

#include <cassert>

#include "compute/matrix.h"
#include "compute/update_rules.h"

namespace netling {
namespace {

using rules::Penalties;

template <Update::Rule rule, Penalties penalties>
[[gnu::noinline]] void update_rows(const Update& given, int offset, const Nonzeros::Lists left,
                                   int rows, const Strided right) {
  constexpr int vectors = Panels::full_width / lanes;
  const Update update = given;
  for (int row = 0; row < rows; ++row, offset += Panels::full_width) {
    const auto [gradient] = sum_listed<vectors>(left[row], right, from_zero);
#pragma GCC unroll 10
    for (int vec = 0; vec < vectors; ++vec) {
      rules::update_vector<rule, penalties>(update, offset + vec * lanes, gradient[vec]);
    }
  }
}

}  // namespace

void Update::apply(int offset, const Nonzeros::Lists& left, int rows, Strided right) const {
  const int count = rows * Panels::full_width;
  assert(offset + count <= penalised);
  rules::update_with(*this, rules::penalties_of(*this), offset, count,
                     [&]<Rule rule, Penalties penalties>() {
                       update_rows<rule, penalties>(*this, offset, left, rows, right);
                     });
}

}  // namespace netling
