#include "data/encoding/flags.h"

#include <algorithm>
#include <array>

#include "common/error.h"
#include "data/categories.h"
#include "data/encoding/state.h"

namespace netling {

std::vector<std::int32_t> read_flags(const Column& column, const Convention& trained) {
  const std::array<std::string, 2> spellings{"0", "1"};
  return match_categories(column, spellings, false, trained);
}

void require_flags(const Table& table, const Column& column, std::span<const std::int32_t> flags) {
  const auto other = std::ranges::find(flags, unknown_category);
  if (other == flags.end()) return;
  const auto row = static_cast<Row>(other - flags.begin());
  refuse(code::bad_data,
         {"Each of several labels is a yes or a no, but the target ", in_quotes(column.name),
          " holds ", in_quotes(column.written(row)), " (", table.place(row), ")."},
         {"Write it as 1 or 0, true or false, or yes or no."}, {"target"});
}

void encode_flags(const Table& table, const Encoder::State& state, Encoded& encoded) {
  const std::size_t width = state.targets.size();
  encoded.actual.resize(table.rows * width);
  std::vector<std::uint8_t> lacking(table.rows);
  for (std::size_t target = 0; target < width; ++target) {
    const Column& column = answer_column(table, state, target);
    const std::vector<std::int32_t> flags = read_flags(column, state.targets[target].convention);
    require_flags(table, column, flags);
    for (std::size_t row = 0; row < table.rows; ++row) {
      encoded.actual[row * width + target] = std::max(flags[row], 0);
      if (flags[row] < 0) lacking[row] = 1;
    }
  }
  encoded.targets.assign(encoded.actual.begin(), encoded.actual.end());
  for (Row row = 0; row < table.rows; ++row) {
    if (lacking[row] == 0) encoded.answered.push_back(row);
  }
}

}  // namespace netling
