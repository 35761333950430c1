#include <algorithm>

#include "compute/simd.h"
#include "ops/number_embedding.h"

namespace netling::ops {
namespace {

class ExactValues final : public Operation {
 public:
  ExactValues(Layout embedded, std::span<const NumberInput> numbers)
      : Operation(embedded, embedded) {
    int column = embedded.shape.channels - embedding_width * static_cast<int>(numbers.size());
    int first = 0;
    for (const NumberInput& number : numbers) {
      const auto count = static_cast<int>(number.exact.size());
      if (count > 0) {
        Number& added = numbers_.emplace_back(Number{number.place, column, first, count});
        for (const ExactValue& exact : number.exact) {
          added.values.push_back(exact.value);
          added.tolerances.push_back(exact.tolerance);
        }
        added.values.resize(padded(count));
        added.tolerances.resize(padded(count), -1);
      }
      column += embedding_width;
      first += count;
    }
  }

  [[nodiscard]] std::string_view kind() const override { return "exactValues"; }
  void describe(const Attributes& attributes) const override {
    std::vector<int> places;
    std::vector<int> columns;
    std::vector<float> values;
    std::vector<float> tolerances;
    for (const Number& number : numbers_) {
      for (int at = 0; at < number.count; ++at) {
        places.push_back(number.place);
        columns.push_back(number.column);
        values.push_back(number.values[at]);
        tolerances.push_back(number.tolerances[at]);
      }
    }
    attributes.set("places", places);
    attributes.set("values", values);
    attributes.set("tolerances", tolerances);
    attributes.set("columns", columns);
  }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    state->matches.resize(numbers_.size() * room.rows);
    state->ends.resize(numbers_.size());
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    copy_rows(flow.input(), flow.output, pass.rows);
    State& state = flow.state<State>();
    Match* end = state.matches.data();
    for (std::size_t at = 0; at < numbers_.size(); ++at) {
      state.ends[at] = end = find_matches(numbers_[at], flow.input(), pass.rows, end);
    }
    each_match(state, [&](int row, int column, int entry) {
      add_to(flow.output.block(row, 1, column, embedding_width).data, &flow.parameters[0][entry]);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    std::ranges::fill(flow.gradients[0], 0.0F);
    each_match(flow.state<State>(), [&](int row, int column, int entry) {
      add_to(&flow.gradients[0][entry],
             flow.output_gradient.block(row, 1, column, embedding_width).data);
    });
    if (flow.input_gradient().empty()) return;
    copy_rows(flow.output_gradient, flow.input_gradient(), pass.rows);
  }

  [[nodiscard]] bool works_in_place() const override { return true; }
  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  struct Number {
    int place;
    int column;  // where its embedding starts
    int first;   // its first value's place among all numbers' values
    int count;
    std::vector<float> values{};  // these two in whole vectors
    std::vector<float> tolerances{};
  };

  struct Match {
    int row = 0;
    int value = 0;  // among all numbers' values
  };

  struct State final : Workspace {
    std::vector<Match> matches;  // one number's after another
    std::vector<const Match*> ends;
  };

  /// Writes a match for each row that has one, and returns where they end. It has no branch on
  /// whether a row does, which could not be predicted.
  [[gnu::noinline]] static Match* find_matches(const Number& number, const Matrix& list, int rows,
                                               Match* to) {
    const Strided column = list.block(0, rows, number.place, 1);
    for (int row = 0; row < rows; ++row) {
      const float given = *column.row(row);
      simd::Ints ranks{1, 2, 3, 4};
      simd::Ints found{};
      for (int at = 0; at < number.count; at += lanes, ranks += lanes) {
        const simd::Vec distances = simd::abs(simd::load(&number.values[at]) - given);
        found |= ranks & (distances <= simd::load(&number.tolerances[at]));
      }
      // The values lie too far apart for two to match, unless the model file is damaged.
      const int rank = std::min(found[0] | found[1] | found[2] | found[3], number.count);
      *to = {row, number.first + rank - 1};
      to += rank > 0 ? 1 : 0;
    }
    return to;
  }

  /// Calls `visit(row, column, entry)` with each match's places in the list and in the weights.
  template <class Visit>
  void each_match(const State& state, Visit visit) const {
    const Match* match = state.matches.data();
    for (std::size_t at = 0; at < numbers_.size(); ++at) {
      for (; match != state.ends[at]; ++match) {
        visit(match->row, numbers_[at].column, match->value * embedding_width);
      }
    }
  }

  static void add_to(float* sum, const float* added) {
    simd::store(sum, simd::load(sum) + simd::load(added));
  }

  static void copy_rows(const Matrix& from, const Matrix& to, int rows) {
    if (from.data != to.data) std::copy_n(from.top(rows).data, rows * to.stride, to.top(rows).data);
  }

  std::vector<Number> numbers_;  // those that have any
};

}  // namespace

Operation::Shared exact_values(Layout embedded, std::span<const NumberInput> numbers) {
  return std::make_shared<ExactValues>(embedded, numbers);
}

}  // namespace netling::ops
