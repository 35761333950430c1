#include "data/problem/copies.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace netling {
namespace {

/// By Chernoff's bound on a Poisson count. A single copy is unlikely if chance gives one in 50
/// times.
bool is_unlikely(double found, double expected) {
  return expected < found && found * natural_log(found / expected) - found + expected > 3;
}

}  // namespace

ComparedRows::ComparedRows(const Table& table, std::span<const int> columns) : rows_(table.rows) {
  for (const int index : columns) columns_.push_back(Variable::of(table.columns[index]));
}

std::size_t ComparedRows::width() const {
  return examples_.count > 0 ? examples_.shape.size() : columns_.size();
}

std::uint64_t ComparedRows::cell(Row row, std::size_t column) const {
  if (!examples_.bytes.empty()) return examples_.bytes[row * width() + column];
  const double value =
      examples_.count > 0 ? examples_.values[row * width() + column] : columns_[column][row];
  return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0);
}

double ComparedRows::hash(Row row, std::size_t step) const {
  std::uint64_t bits = 0;
  const std::size_t end = width();
  for (std::size_t column = 0; column < end; column += step) {
    bits = scrambled(bits + cell(row, column) + 1);
  }
  return static_cast<double>(bits >> 11U);
}

Distinct ComparedRows::alike() const {
  // A few dozen pixels tell most pictures apart, which spares reading the rest.
  const std::size_t step = width() / 64 | 1U;
  std::vector<double> keys(rows_);
  for (Row row = 0; row < rows_; ++row) keys[row] = hash(row, step);
  Distinct rough = distinct_numbers(keys);
  if (step == 1) return rough;
  for (Row row = 0; row < rows_; ++row) {
    if (rough.counts[rough.codes[row]] > 1) keys[row] = hash(row, 1);
  }
  return distinct_numbers(keys);
}

double ComparedRows::expected_copies(Row row, const RowSample& sample) const {
  if (examples_.shape.is_image) return 0;
  const std::span<const Row> others = sample.rows();
  const std::span<const Row> counted = others.first(std::min<std::size_t>(others.size(), 1'000));
  const std::size_t end = width();
  std::vector<double> odds;  // that another row has this one's cell
  auto independent = static_cast<double>(rows_);
  double rare = 1;
  for (std::size_t column = 0; column < end; ++column) {
    const std::uint64_t own = cell(row, column);
    double same = 1;
    for (const Row other : counted) same += cell(other, column) == own ? 1 : 0;
    const double share = same / static_cast<double>(counted.size() + 2);
    odds.push_back(share / (1 - share));
    independent *= share;
    // Several fine measurements never meet by chance, however their columns go together.
    if (share < 0.03) rare *= share;
    if (rare * static_cast<double>(rows_) < 1e-3) return 0;
  }
  // Columns that go together give more copies than independent ones, and then also rows that differ
  // in one cell alone, which copying never makes.
  double near = 0;
  for (const Row other : others) {
    std::size_t differing = 0;
    std::size_t where = 0;
    for (std::size_t column = 0; column < end && differing < 2; ++column) {
      if (cell(row, column) == cell(other, column)) continue;
      ++differing;
      where = column;
    }
    if (differing == 1) near += odds[where];
  }
  return independent + near * static_cast<double>(rows_) / static_cast<double>(others.size());
}

bool ComparedRows::has_copies(const Distinct& alike, const RowSample& sample,
                              std::size_t fewest) const {
  if (rows_ - alike.size() < fewest) return false;
  // Repeated rows are tried in random order, for a few tens of milliseconds at most.
  const std::size_t most_tried =
      std::clamp<std::size_t>(8'000'000 / (sample.rows().size() * width()), 24, 200);
  enum class Repeat : std::uint8_t { untried, by_chance, copied };
  std::vector<Repeat> verdicts(alike.size());
  std::size_t tried = 0;
  std::size_t unlikely = 0;
  double repeats = 0;
  double copies = 0;
  double differing = 0;
  for (const Row row : sample.rows()) {
    const std::int32_t code = alike.codes[row];
    const Row first = alike.rows[code];
    if (first == row) continue;
    if (verdicts[code] == Repeat::untried) {
      if (++tried > most_tried) break;
      const bool is_copied = is_unlikely(alike.counts[code] - 1, expected_copies(row, sample));
      verdicts[code] = is_copied ? Repeat::copied : Repeat::by_chance;
      if (is_copied) ++unlikely;
    }
    ++repeats;
    if (verdicts[code] == Repeat::by_chance) continue;
    if (sample.targets().empty()) {
      ++copies;
      continue;
    }
    const Variable target = sample.targets()[0];
    if (!std::isnan(target[first])) ++(target[row] == target[first] ? copies : differing);
  }
  // Those who give every question its top answer are many, but they all repeat one row.
  if (3 * unlikely < tried) return false;
  // Rows that are alike but for the target are separate observations, and so are their fellows.
  if (2 * copies < repeats || 10 * differing > copies) return false;
  const double all_copies = static_cast<double>(rows_ - alike.size()) * copies / repeats;
  // Among thousands of rows, a few pairs meet although each pair is unlikely to.
  const std::span<const Row> probes =
      sample.rows().first(std::min(sample.rows().size(), most_tried));
  double by_chance = 0;
  for (const Row row : probes) by_chance += std::min(expected_copies(row, sample), 2.0) / 2;
  by_chance *= static_cast<double>(rows_) / static_cast<double>(probes.size());
  return all_copies >= std::max(static_cast<double>(fewest), by_chance);
}

}  // namespace netling
