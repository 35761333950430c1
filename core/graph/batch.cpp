#include "graph/batch.h"

#include <cassert>

#include "compute/gather.h"
#include "data/reconstruction/own_inputs.h"
#include "graph/operation.h"

namespace netling {
namespace {

void load_rows(const Examples& examples, std::span<const Row> rows, Strided to) {
  const int size = examples.shape.size();
  if (!examples.bytes.empty()) return gather(examples.bytes, size, examples.factors, rows, to);
  if (examples.widths.empty()) return gather(examples.values, size, examples.factors, rows, to);
  for (int at = 0; at < std::ssize(rows); ++at) examples.unpack(rows[at], to.row(at));
}

void load_targets(const Examples& examples, std::span<const Row> rows, Strided to, int columns) {
  const int count = static_cast<int>(rows.size());
  for (int column = 0; column < columns; ++column) {
    float* const targets = to.row(column);
    if (examples.classes.empty()) {
      for (int at = 0; at < count; ++at) {
        targets[at] = examples.targets[std::size_t{rows[at]} * columns + column];
      }
    } else {
      const int on = columns == 1 ? 1 : column;
      for (int at = 0; at < count; ++at) {
        targets[at] = static_cast<float>(examples.classes[rows[at]] == on);
      }
    }
  }
}

}  // namespace

void load_inputs(ThreadPool& pool, const Examples& examples, std::span<const Row> rows,
                 const Matrix& to) {
  const int count = static_cast<int>(rows.size());
  const int size = examples.shape.size();
  const Strided all = to.block(0, count, 0, padded(size));
  const Work work{.count = count, .cost = 2 * element_cost * count * size};
  if (!pool.shares(work.cost)) return load_rows(examples, rows, all);
  pool.run(work, [&examples, rows, all](Piece piece) {
    load_rows(examples, rows.subspan(piece.first, piece.count()), all.from(piece.first));
  });
}

float* copy_out(const Matrix& values, const Layout& layout, int rows, float* to) {
  const int pixels = layout.shape.pixels();
  for (int row = 0; row < rows; ++row) {
    for (int channel = 0; channel < layout.shape.channels; ++channel) {
      const float* const from = values.row(row) + channel;
      for (int pixel = 0; pixel < pixels; ++pixel) *to++ = from[pixel * layout.pitch];
    }
  }
  return to;
}

Answers::Answers(Loss loss, Matrix outputs, Matrix gradient, Matrix targets, float* row_weights)
    : type_(loss.type),
      input_{.columns = targets.rows,
             .outputs = outputs.top(targets.columns),
             .gradient = gradient.top(targets.columns),
             .targets = targets.top(targets.rows),
             .weights = row_weights,
             .delta = loss.delta},
      row_weights_(row_weights) {}

void Answers::load(const Examples& examples, std::span<const Row> rows,
                   std::span<const float> class_weights) {
  if (examples.windows != nullptr) return load_next_characters(examples, rows);
  const int count = static_cast<int>(rows.size());
  const int columns = input_.columns;
  assert(count <= input_.targets.stride);
  input_.rows = count;
  if (examples.rebuilds) {
    for (int at = 0; at < count; ++at) {
      write_inputs(examples, rows[at], input_.targets.row(0) + at, input_.targets.stride);
    }
  } else {
    load_targets(examples, rows, input_.targets, columns);
  }

  if (class_weights.empty() && evenly_weighted_ == count) return;
  evenly_weighted_ = class_weights.empty() ? count : 0;
  float total = 0;
  for (int at = 0; at < count; ++at) {
    row_weights_[at] = class_weights.empty() ? 1 : class_weights[examples.classes[rows[at]]];
    total += row_weights_[at];
  }
  if (!type_->per_row) total = static_cast<float>(count) * static_cast<float>(columns);
  const float scale = total > 0 ? 1 / total : 0;
  for (int at = 0; at < padded(count); ++at) row_weights_[at] *= at < count ? scale : 0;
}

}  // namespace netling
