#include "ops/embedding_bag.h"

#include <algorithm>
#include <array>
#include <vector>

#include "common/random.h"
#include "compute/kernel.h"

namespace netling::ops {
namespace {

/// Which indices of a batch's bags are dropped. It is a hash of the step, the row and the index,
/// so the backward pass finds the same ones, and nothing depends on the threads.
class BagDropout {
 public:
  BagDropout(const Pass& pass, double rate, int stream)
      : key_(static_cast<std::uint32_t>(
            Random(pass.seed, Stream::dropout, static_cast<std::uint64_t>(pass.step) << 16 | stream)
                .bits())),
        least_kept_(pass.training ? static_cast<std::uint32_t>(rate * 0x1p32) : 0),
        scale_(pass.training ? static_cast<float>(1 / (1 - rate)) : 1) {}

  /// Calls `visit(some)` with the kept entries of one row's bag, a few hundred at a time.
  template <class Visit>
  [[gnu::always_inline]] void each_part(Nonzeros::List bag, int row, Visit visit) const {
    if (least_kept_ == 0) return visit(bag);
    const std::uint32_t row_key = key_ + static_cast<std::uint32_t>(row) * 0x9e3779b9U;
    while (!bag.empty()) {
      const std::size_t count = std::min(bag.size(), kept_.size());
      Nonzeros::Entry* next = kept_.data();
      // Without a branch, which the processor would guess wrong half of the time.
      for (const Nonzeros::Entry entry : bag.first(count)) {
        std::uint32_t hash = row_key + static_cast<std::uint32_t>(entry.index) * 0x27d4eb2fU;
        hash = (hash ^ hash >> 16) * 0x85ebca6bU;
        hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
        *next = {entry.index, entry.value * scale_};
        next += hash >= least_kept_ ? 1 : 0;
      }
      visit(Nonzeros::List(kept_.data(), next));
      bag = bag.subspan(count);
    }
  }

 private:
  std::uint32_t key_;
  std::uint32_t least_kept_;
  float scale_;
  mutable std::array<Nonzeros::Entry, 256> kept_{};
};

/// One panel of an embedding, on the stack.
using PanelRow = std::array<float, Panels::full_width>;

/// sums += Σ weight × the table's row.
template <int Vecs>
[[gnu::noinline]] void add_embeddings(Nonzeros::List bag, Strided table, PanelRow& sums) {
  if (bag.empty()) return;
  const Strided out{sums.data(), 0};
  store_tile<1, Vecs>(sum_tile<1, Vecs>(
                          bag.begin(), bag.end(), [](int, auto entry) { return entry->value; },
                          [&](auto entry) { return table.row(entry->index); }, out),
                      rows_of(out));
}

/// The rows of a table that a batch touches, in the order in which they came.
struct TouchedRows final : Workspace {
  static constexpr int untouched = -1;

  explicit TouchedRows(int choices) : places(choices, untouched), rows(choices) {}

  std::vector<int> places;  ///< For each row of the table, its place among `rows`.
  std::vector<int> rows;
  int count = 0;
};

/// Adds weight × `gradient` to each index's row of `sums`. With `touched`, that row is the index's
/// place there, and starts from 0.
template <int Vecs>
[[gnu::noinline]] void add_gradients(Nonzeros::List bag, const PanelRow& gradient, float* sums,
                                     TouchedRows* touched) {
  std::array<simd::Vec, Vecs> parts{};
  for (int vec = 0; vec < Vecs; ++vec) parts[vec] = simd::load(&gradient[vec * lanes]);
  for (const Nonzeros::Entry entry : bag) {
    int row = entry.index;
    if (touched != nullptr) {
      int& place = touched->places[entry.index];
      if (place == TouchedRows::untouched) {
        touched->rows[place = touched->count++] = entry.index;
        for (int vec = 0; vec < Vecs; ++vec)
          simd::store(sums + (place * Vecs + vec) * lanes, simd::Vec{});
      }
      row = place;
    }
    for (int vec = 0; vec < Vecs; ++vec) {
      float* const sum = sums + (row * Vecs + vec) * lanes;
      simd::store(sum, simd::load(sum) + entry.value * parts[vec]);
    }
  }
}

class EmbeddingBag final : public Operation {
 public:
  EmbeddingBag(Layout list, Panels table, double dropout, int stream)
      : Operation(list, Layout::aligned(Shape::flat(list.shape.channels + table.columns))),
        table_(table),
        dropout_(dropout),
        stream_(stream) {}

  [[nodiscard]] std::string_view kind() const override { return "embeddingBag"; }
  void describe(const Attributes& attributes) const override { attributes.set("rate", dropout_); }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    return room.has_backward ? std::make_unique<TouchedRows>(table_.depth) : nullptr;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    std::int64_t entries = 0;
    for (const Nonzeros::List bag : flow.bags.first(pass.rows)) entries += std::ssize(bag);
    const Work work{.count = pass.rows, .cost = element_cost * entries * table_.columns};
    pass.pool->run(work, [&](Piece piece) {
      const BagDropout dropout(pass, dropout_, stream_);
      for (int row = piece.first; row < piece.end; ++row) forward_row(flow, dropout, row);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    const int count = input.shape.channels;
    for (int row = 0; !flow.input_gradient().empty() && row < pass.rows; ++row) {
      float* const to = flow.input_gradient().row(row);
      std::fill(std::copy_n(flow.output_gradient.row(row), count, to), to + padded(count), 0.0F);
    }
    for (int panel = 0; flow.learns && panel < table_.count(); ++panel) {
      backward_panel(pass, flow, panel);
    }
  }

  [[nodiscard]] bool applies_update() const override { return true; }

 private:
  /// Where a panel's numbers start in the output, and how many there are without padding.
  [[nodiscard]] int first_of(int panel) const {
    return input.shape.channels + panel * Panels::full_width;
  }
  [[nodiscard]] int count_of(int panel) const {
    return std::min(Panels::full_width, output.shape.channels - first_of(panel));
  }
  template <class Use>
  void with_vectors(int panel, Use use) const {
    with_constant<Panels::full_width / lanes>(table_.width(panel) / lanes, use);
  }

  void forward_row(const Flow& flow, const BagDropout& dropout, int row) const {
    float* const out = flow.output.row(row);
    std::copy_n(flow.input().row(row), input.shape.channels, out);
    for (int panel = 0; panel < table_.count(); ++panel) {
      const Strided table = table_.matrix(flow.parameters[0].data(), panel);
      PanelRow sums{};
      dropout.each_part(flow.bags[row], row, [&](Nonzeros::List kept) {
        with_vectors(panel, [&]<int Vecs>() { add_embeddings<Vecs>(kept, table, sums); });
      });
      std::copy_n(sums.data(), count_of(panel), out + first_of(panel));
    }
  }

  /// A fused update gathers the touched rows' gradients at the start of the table's own, so that
  /// neither finding nor applying them passes over the rest.
  void backward_panel(const Pass& pass, const Flow& flow, int panel) const {
    const bool is_fused = pass.updates != nullptr && flow.fused_group >= 0;
    TouchedRows* const touched = is_fused ? &flow.state<TouchedRows>() : nullptr;
    const int width = table_.width(panel);
    float* const sums = flow.gradients[0].data() + table_.offset(panel);
    if (!is_fused) std::fill_n(sums, table_.depth * width, 0.0F);

    const BagDropout dropout(pass, dropout_, stream_);
    for (int row = 0; row < pass.rows; ++row) {
      PanelRow gradient{};
      std::copy_n(flow.output_gradient.row(row) + first_of(panel), count_of(panel),
                  gradient.data());
      dropout.each_part(flow.bags[row], row, [&](Nonzeros::List kept) {
        with_vectors(panel,
                     [&]<int Vecs>() { add_gradients<Vecs>(kept, gradient, sums, touched); });
      });
    }
    if (!is_fused) return;

    const Update& update = pass.updates[flow.fused_group];
    const float* const weights = flow.parameters[0].data() + table_.offset(panel);
    update.apply_rows(static_cast<int>(weights - update.parameters), width, touched->rows.data(),
                      touched->count, sums);
    for (; touched->count > 0; --touched->count) {
      touched->places[touched->rows[touched->count - 1]] = TouchedRows::untouched;
    }
  }

  Panels table_;  // [choices][width]
  double dropout_;
  int stream_;
};

}  // namespace

Operation::Shared embedding_bag(Layout list, int choices, int width, double dropout, int stream) {
  return std::make_shared<EmbeddingBag>(list, Panels{choices, width}, dropout, stream);
}

void update_tables(const Graph& graph, int group, const Update& update,
                   std::span<const float> gradients, bool after_fused) {
  for (const Parameter& table : graph.parameters) {
    if (table.group != group || !table.learns() || (after_fused && table.is_fused)) continue;
    for (int panel = 0; panel < table.panels.count(); ++panel) {
      const int offset = table.offset + table.panels.offset(panel);
      update.apply_rows(offset, table.panels.width(panel), nullptr, table.panels.depth,
                        gradients.data() + offset);
    }
  }
}

}  // namespace netling::ops
