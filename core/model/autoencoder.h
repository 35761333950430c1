#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/predictions_csv.h"
#include "model/model.h"

// What a model of the reconstruction task answers. Any other model is refused.
namespace netling {

/// Rows as an autoencoder gives them back. A row of cells is pixels from 0 to 1, as
/// [y][x][channel], or an array's numbers. For a table it has a number for each of
/// Encoder::columns(): the value, or the index of a category, and −1 for none of them.
struct Reconstructions {
  /// [row]: the root mean square error over the inputs. The higher it is, the odder the row.
  std::vector<double> errors;
  std::vector<float> codes;          ///< [row][number].
  std::vector<double> cells;         ///< [row][cell].
  std::vector<std::int32_t> oddest;  ///< [row]: a table's column with the largest error.
};

/// How many numbers its code has.
std::size_t code_size(Model& model);
Reconstructions reconstruct(Model& model, const Dataset& data);
/// The cells that the layers after the code make of `codes`, [row][number].
std::vector<double> decode(Model& model, std::span<const float> codes);

/// Some rows beside their reconstructions.
struct ShownRows {
  std::vector<double> inputs;  ///< [row][cell].
  std::vector<double> noisy;   ///< The same with the recipe's `inputNoise`. Empty without any.
  Reconstructions rebuilt;     ///< From the noisy rows, if there are any.
};

ShownRows show_rows(Model& model, const Encoded& encoded, std::span<const Row> rows);
/// [row][number].
std::vector<float> codes_of(Model& model, const Encoded& encoded, std::span<const Row> rows);
/// For each number of the code: the ends of the middle 98% of these rows.
std::vector<std::vector<double>> code_range(Model& model, const Encoded& encoded,
                                            std::span<const Row> rows);

/// `code` of a `Signature` in bindings/types.
Json describe_code(std::span<const LayerPlan> layers);

/// Each row's error as its predicted value, and what the scores need. Few outputs are in memory at
/// a time.
Outcomes rebuilt_outcomes(Network& network, const Encoded& encoded, std::span<const Row> rows);
/// What a scored file gains: `error`, a table's `oddest` column, the code and a table's cells.
std::vector<AddedColumn> rebuilt_columns(Model& model, const Encoded& encoded);

}  // namespace netling
