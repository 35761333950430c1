#include "compute/update.h"

#include <algorithm>

#include "compute/update_rules.h"

namespace netling {
namespace {

using rules::Penalties;

template <Update::Rule rule, Penalties penalties>
[[gnu::noinline]] void update_range(const Update& given, int offset, const float* gradient,
                                    int count) {
  const Update update = given;  // a copy, which the stores cannot alias
  for (int at = 0; at < count; at += lanes) {
    rules::update_vector<rule, penalties>(update, offset + at, simd::load(gradient + at));
  }
}

}  // namespace

void Update::apply(int offset, const float* gradient, int count) const {
  const Penalties kind = offset < penalised ? rules::penalties_of(*this) : Penalties::none;
  const int alike = kind == Penalties::none ? count : std::min(penalised - offset, count);
  rules::update_with(*this, kind, offset, alike, [&]<Rule rule, Penalties penalties>() {
    update_range<rule, penalties>(*this, offset, gradient, alike);
  });
  if (alike < count) apply(offset + alike, gradient + alike, count - alike);
}

}  // namespace netling
