#include "model/joint_loss.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/batch.h"
#include "model/decoding.h"

namespace netling {
namespace {

/// The sum that a sigmoid, or else an exponential or softmax, turns into `probability`, which
/// counts as at least `least`.
float sum_behind(float probability, bool is_sigmoid, float least) {
  const float own = std::max(probability, least);
  // Float32 cannot tell a smaller complement from 0.
  return std::log(is_sigmoid ? own / std::max({1 - probability, least, 3e-8F}) : own);
}

}  // namespace

double joint_loss(const Loss& loss, std::span<const float> outputs, float temperature,
                  const Examples& examples, std::span<const Row> rows) {
  constexpr int batch = 64;
  const auto width = static_cast<int>(outputs.size() / rows.size());
  // The sigmoids of several classes are tempered only as shares of their total, which their loss is
  // not about.
  const bool are_separate = width == 1 || examples.classes.empty();
  const float divisor = loss.type->per_row || are_separate ? temperature : 1;
  const float least =
      are_separate && temperature > 1 ? least_probability : std::numeric_limits<float>::min();
  const bool is_sigmoid = loss.type->sum == binary_cross_entropy;
  Buffer values(static_cast<std::size_t>(batch) * padded(width));
  Buffer gradient(values.size());
  Buffer targets(static_cast<std::size_t>(batch) * width);
  Buffer weights(batch);
  const Matrix matrix = as_matrix(values, padded(width));
  Answers answers(loss, matrix, as_matrix(gradient, padded(width)), as_matrix(targets, batch),
                  weights.data());

  double total = 0;
  const float* next = outputs.data();
  for (std::size_t first = 0; first < rows.size(); first += batch) {
    const auto some = rows.subspan(first, std::min<std::size_t>(batch, rows.size() - first));
    for (int row = 0; row < std::ssize(some); ++row) {
      for (int column = 0; column < width; ++column, ++next) {
        matrix.at(row, column) =
            loss.takes_sums() ? sum_behind(*next, is_sigmoid, least) / divisor : *next;
      }
    }
    answers.load(examples, some);
    total += static_cast<double>(answers.loss()) * static_cast<double>(some.size());
  }
  return total / static_cast<double>(rows.size());
}

}  // namespace netling
