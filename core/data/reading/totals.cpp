#include "data/reading/totals.h"

#include <algorithm>
#include <cmath>

#include "data/reading/numbers.h"

namespace netling {
namespace {

/// What a row's first cell says of it.
enum class Summary : std::uint8_t { none, total, part_total, mean };

Summary summary_named(std::string_view cell) {
  constexpr std::size_t longest = 40;
  if (cell.size() > longest) return Summary::none;
  std::string label = folded(cell);
  if (label.ends_with(':')) label.pop_back();
  if (label == "grand total" || is_one_of(label, "total totals sum summe gesamt totale totaal")) {
    return Summary::total;
  }
  if (is_one_of(label, "mean average avg")) return Summary::mean;
  return label.find("total") == std::string::npos ? Summary::none : Summary::part_total;
}

class TotalFinder {
 public:
  TotalFinder(const Table& table, std::span<const std::size_t> value_columns,
              std::vector<std::uint8_t>& dropped)
      : table_(&table), value_columns_(value_columns), dropped_(&dropped) {}

  void find(Mentions& found) {
    const Row rows = static_cast<Row>(table_->rows);
    std::vector<Row> last;
    for (Row row = rows; row-- > 2 && last.size() < 4;) {
      if ((*dropped_)[row] == 0) last.push_back(row);
    }
    Row start = 0;
    for (Row row = 0; row < rows; ++row) {
      if ((*dropped_)[row] != 0) start = row + 1;
      if (start > row || !mentions_total(label(row))) continue;
      // Between two rows of the table, a plain `Total` is one of the column's categories.
      const bool ends_block = row + 1 < rows && ((*dropped_)[row + 1] != 0 ||
                                                 table_->lines[row + 1] > table_->lines[row] + 1);
      const Summary kind = summary_named(label(row));
      if ((kind == Summary::part_total || ends_block) && sums_up(start, row, false, 2) > 0) {
        drop(row, found);
      }
      start = row + 1;
    }
    for (const Row row : last) {
      if ((*dropped_)[row] == 0 && !is_last_total(row, last)) return;
      if ((*dropped_)[row] == 0) drop(row, found);
    }
  }

 private:
  /// A quick test, since every row takes it.
  static bool mentions_total(std::string_view cell) {
    return cell.size() >= 5 && cell.size() <= 40 && !is_digit(cell.back()) &&
           (cell.find("otal") != std::string_view::npos ||
            cell.find("OTAL") != std::string_view::npos);
  }

  /// The first cell that is filled, of the first three.
  [[nodiscard]] const Cells& label_column(Row row) const {
    std::size_t at = 0;
    while (at + 1 < std::min<std::size_t>(table_->columns.size(), 3) &&
           table_->columns[at].cells[row].empty()) {
      ++at;
    }
    return table_->columns[at].cells;
  }
  [[nodiscard]] std::string_view label(Row row) const { return label_column(row)[row]; }

  void drop(Row row, Mentions& found) {
    (*dropped_)[row] = 1;
    found.add({"line ", table_->lines[row]});
  }

  [[nodiscard]] bool is_last_total(Row row, std::span<const Row> last) const {
    // The rows above it may be summaries too.
    Row end = row;
    for (const Row above : last) {
      if (above + 1 == end && summary_named(label(above)) != Summary::none) end = above;
    }
    const Summary kind = summary_named(label(row));
    if (kind == Summary::none && sums_up(0, row, false, 3, end) < 2) return false;
    // In a column that has it elsewhere too, the word is a category.
    const Cells& labels = label_column(row);
    for (Row above = 0; above < row; ++above) {
      if ((*dropped_)[above] == 0 && labels[above] == labels[row]) return false;
    }
    return kind == Summary::none || kind == Summary::total ||
           sums_up(0, row, kind == Summary::mean, 2, end) > 0;
  }

  /// How many of the row's numbers are the sum, or the mean, of at least `fewest` numbers from
  /// `start` to `end`, or to the row. It is 0 unless half of them are.
  [[nodiscard]] std::size_t sums_up(Row start, Row row, bool as_mean, std::size_t fewest,
                                    Row end = ~Row{0}) const {
    std::size_t numbers = 0;
    std::size_t matches = 0;
    for (const std::size_t at : value_columns_) {
      const Cells& cells = table_->columns[at].cells;
      const NumberReading stated = read_number(cells[row]);
      if (!stated.is_number() || stated.value('.') == 0) continue;
      ++numbers;
      for (const char decimal : {'.', ','}) {
        const double value = stated.value(decimal);
        double sum = 0;
        std::size_t count = 0;
        // In an ordinary row the sum passes the number at once, and the rest need not be read.
        for (Row above = start; above < std::min(end, row); ++above) {
          const double number = read_number(cells[above]).value(decimal);
          if ((*dropped_)[above] != 0 || std::isnan(number) || (number == 0 && !as_mean)) continue;
          sum += number;
          if (++count > 200 && !as_mean && std::abs(sum) > 2 * std::abs(value)) break;
        }
        const double expected = as_mean ? sum / static_cast<double>(count) : sum;
        const double rounding = (as_mean ? 0.02 : 1e-4) * std::abs(value);
        if (count >= fewest && std::abs(expected - value) < rounding) {
          ++matches;
          break;
        }
      }
      if (numbers > 2 * matches + 4) return 0;
    }
    return 2 * matches >= numbers ? matches : 0;
  }

  const Table* table_;
  std::span<const std::size_t> value_columns_;
  std::vector<std::uint8_t>* dropped_;
};

}  // namespace

void find_totals(Table& table, std::span<const std::size_t> value_columns,
                 std::vector<std::uint8_t>& dropped) {
  Mentions totals;
  TotalFinder(table, value_columns, dropped).find(totals);
  totals.note(table.notes, "Left out the row of totals at ");
}

}  // namespace netling
