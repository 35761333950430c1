#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/cells.h"
#include "data/characters.h"
#include "data/distinct.h"
#include "data/read_options.h"
#include "data/reading/dates.h"
#include "data/wording.h"

namespace netling {

enum class ColumnType : std::uint8_t { number, category, date, text };

/// `number`, `category`, `date` or `text`.
const char* type_name(ColumnType type);
ColumnType type_named(std::string_view name);

/// A number, or a date in days since 1970, as text.
std::string value_text(double value, ColumnType type);

/// How a column's cells are read. A model keeps that of each column of its training file.
struct Convention {
  ColumnType type = ColumnType::category;  ///< Text is read as categories are.
  MissingMarks missing{};

  char decimal = '.';
  std::string unit{};     ///< What the numbers have after them, or one of the time units.
  std::string sign{};     ///< Their percent or currency sign.
  bool is_mixed = false;  ///< A few cells have another unit or sign, and count as missing.
  int credit = 0;         ///< The sign of an amount that is marked CR, or 0 when nothing shows it.

  DateOrder date_order = DateOrder::unknown;
  int first_year = usual_first_year;  ///< Of the hundred that two digits stand for.

  /// Of a model file of that version, which took a number with a Qualifier for missing, knew no
  /// sign, and took `007` and `7` for one category.
  bool is_version_1 = false;

  bool operator==(const Convention&) const = default;
};

/// Which parts of a column's convention an option or the file's format fixes.
struct Stated {
  bool decimal = false;
  bool date_order = false;
  bool missing = false;
};

/// Whether a file settles what a cell such as `1,234` or `01/02/2020` means.
enum class Doubt : std::uint8_t {
  none,
  assumed,  ///< It does not, but one meaning is far likelier.
  open,     ///< It does not, and training on the column is refused.
};

struct Column {
  std::string name;
  ColumnType type = ColumnType::number;
  Cells cells;                  ///< As written; none where `numbers` says it all.
  std::vector<double> numbers;  ///< Of numbers, dates or codes such as 007; NaN where missing.
  Distinct values;              ///< Of a category or text column.
  std::size_t missing = 0;
  std::size_t distinct = 0;

  Convention convention;
  Stated stated;
  Doubt doubt = Doubt::none;
  Row doubtful_row = 0;
  Row qualified_row = 0;  ///< The first with a limit, a flag or the like, if any has one.

  bool unnamed = false;       ///< Its place in the header was blank.
  bool json_numbers = false;  ///< It holds JSON numbers, whose decimal mark is the point.
  bool json_lists = false;    ///< It holds JSON lists, as their text.

  /// Whether `values` has one code for all spellings of a value. Comparing those of a great many
  /// names or ids would take long and change nothing.
  bool merged = false;
  bool respelt = false;  ///< Some value has several spellings.

  [[nodiscard]] bool is_numeric() const {
    return type == ColumnType::number || type == ColumnType::date;
  }
  /// A cell as it was written.
  [[nodiscard]] std::string written(Row row) const;
  /// A cell that is not missing, in the one spelling that labels and categories take.
  [[nodiscard]] std::string spelling(Row row) const;
};

/// Typed columns: the file's text, and 8 or 12 bytes a cell.
struct Table {
  /// What the last columns are, when they came as the answers to arrays or images.
  enum class Answers : std::uint8_t { none, labels, class_numbers, values };

  std::vector<Column> columns;
  std::size_t rows = 0;
  std::vector<std::uint32_t> lines;  ///< Where each row starts; empty when not read from lines.
  Notes notes;
  Notes cell_notes;  ///< Those of `notes` on cells, which a model may read in its own way.
  Answers answers = Answers::none;
  std::size_t answer_columns = 0;
  bool is_bare_lists = false;  ///< Whether its rows were JSON lists without a header.

  /// `line 12` or `row 11`, for messages.
  [[nodiscard]] std::string place(Row row) const;
  [[nodiscard]] std::vector<std::string> names() const;
};

/// Finds columns by their exact name, or else whatever its letter case, spaces and underscores.
class ColumnFinder {
 public:
  explicit ColumnFinder(const Table& table);

  /// The column's index, or -1.
  [[nodiscard]] int find(std::string_view name) const;
  /// As find(), but refuses a name that is not there. `place` is the path of the refusal.
  [[nodiscard]] int require(std::string_view name, std::string_view place) const;

 private:
  const Table* table_;
  Dictionary exact_;
  Dictionary loose_;
  std::vector<int> loose_columns_;
};

/// Says which cell of a column in doubt has two meanings, and which setting decides.
std::string doubt_message(const Table& table, const Column& column);

/// For a column that training needs: refuses an open doubt, and notes one that was assumed away.
void check_doubt(const Table& table, const Column& column, Notes& notes);

}  // namespace netling
