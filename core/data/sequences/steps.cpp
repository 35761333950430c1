#include "data/sequences/steps.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/error.h"
#include "common/limits.h"
#include "data/encoding/scaling.h"
#include "data/reading/records.h"
#include "data/store.h"

namespace netling {
namespace {

std::span<const Column> input_columns(const Table& table) {
  return std::span(table.columns).first(table.columns.size() - table.answer_columns);
}

/// The numbers of any data that has_steps().
class StepReader {
 public:
  explicit StepReader(const Dataset& data) : examples_(data.inputs()) {
    examples_.shape = shape_of_steps(data);
    if (data.kind() != Dataset::Kind::table) return;
    // A narrow array has been read as a table, with a column for each step.
    const std::span<const Column> columns = input_columns(data.table());
    values_.resize(data.rows() * columns.size());
    for (std::size_t at = 0; at < values_.size(); ++at) {
      const double number = columns[at % columns.size()].numbers[at / columns.size()];
      const bool fits = std::isnan(number) || std::abs(number) <= std::numeric_limits<float>::max();
      values_[at] = fits ? static_cast<float>(number) : std::numeric_limits<float>::infinity();
    }
    lengths_ = take_padding(values_, examples_.shape);
    examples_.values = values_;
    examples_.lengths = lengths_;
  }

  [[nodiscard]] Shape shape() const { return examples_.shape; }
  /// How many numbers a row has.
  [[nodiscard]] int size(Row row) const { return examples_.length(row) * shape().channels; }
  [[nodiscard]] double at(Row row, int index) const {
    return examples_[std::size_t{row} * shape().size() + index];
  }

 private:
  Examples examples_;
  std::vector<float> values_;
  std::vector<std::int32_t> lengths_;
};

/// One feature's numbers, by Welford's method.
struct StepSpread {
  double count = 0;
  double mean = 0;
  double squares = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  void add(double number) {
    const double before = number - mean;
    mean += before / ++count;
    squares += before * (number - mean);
    least = std::min(least, number);
    most = std::max(most, number);
  }
  [[nodiscard]] double deviation() const { return std::sqrt(squares / count); }

  /// One-hot inputs, pixels from 0 to 1 and standardized numbers all do.
  [[nodiscard]] bool suits_network() const {
    const double size = std::max(most, -least);
    return size == 0 || (size >= 0.5 && size <= 8 && std::abs(mean) <= 4 * deviation());
  }
};

}  // namespace

std::vector<std::int32_t> take_padding(std::span<float> values, Shape sequence,
                                       std::span<const std::int32_t> lengths) {
  const auto size = static_cast<std::size_t>(sequence.size());
  const auto features = static_cast<std::size_t>(sequence.channels);
  std::vector<std::int32_t> found(values.size() / size);
  if (!lengths.empty() && lengths.size() != found.size()) {
    refuse(code::bad_data,
           {"There are ", counted(found.size(), "row"), " but ", counted(lengths.size(), "length"),
            "."},
           {"Give one for each row."});
  }
  const auto is_nan = [](float number) { return std::isnan(number); };
  for (std::size_t row = 0; row < found.size(); ++row) {
    const std::span<float> own = values.subspan(row * size, size);
    int length = lengths.empty() ? sequence.steps : lengths[row];
    while (lengths.empty() && length > 0 &&
           std::ranges::all_of(own.subspan((length - 1) * features, features), is_nan)) {
      --length;
    }
    if (lengths.empty() && length == 0) length = 1;  // which is then refused for its NaN
    if (length < 1 || length > sequence.steps) {
      refuse(code::bad_data, {"Row ", row + 1, " has the length ", length, "."},
             {"Give lengths from 1 to ", sequence.steps, "."});
    }
    const std::span<float> steps = own.first(length * features);
    if (!std::ranges::all_of(steps, [](float number) { return std::isfinite(number); })) {
      refuse(code::bad_data, {"Row ", row + 1, " has an input that is NaN or infinite."},
             {"Fill it in first. Only the steps after the end of a sequence may be NaN."});
    }
    std::ranges::fill(own.subspan(steps.size()), 0.0F);
    found[row] = length;
  }
  if (std::ranges::count(found, sequence.steps) == std::ssize(found)) found.clear();
  return found;
}

void refuse_different_lengths() {
  refuse(code::bad_data,
         {"The rows have different lengths, or end in NaN, which only a network for sequences can "
          "read."},
         {"Give layers that begin with gru, lstm or rnn, or fill in the missing numbers."},
         {"layers"});
}

bool has_steps(const Dataset& data) {
  if (data.kind() == Dataset::Kind::table) {
    const std::span<const Column> columns = input_columns(data.table());
    return !columns.empty() && std::ranges::all_of(columns, [&](const Column& column) {
      return column.type == ColumnType::number && (data.is_array() || is_place_name(column.name));
    });
  }
  const Shape shape = data.inputs().shape;
  return data.origin() != Dataset::Origin::pictures && shape.size() > 0 &&
         (!shape.is_image || shape.channels == 1);
}

Shape shape_of_steps(const Dataset& data) {
  if (data.kind() == Dataset::Kind::table) {
    return Shape::sequence(static_cast<int>(input_columns(data.table()).size()), 1);
  }
  const Shape shape = data.inputs().shape;
  return shape.is_image ? Shape::sequence(shape.height, shape.width)
                        : Shape::sequence(shape.channels, 1);
}

StepScale fit_step_scale(const Dataset& data, std::span<const Row> train, Notes& notes) {
  const StepReader reader(data);
  const int features = reader.shape().channels;
  std::vector<StepSpread> spreads(features);
  for (const Row row : train) {
    for (int at = 0; at < reader.size(row); ++at) spreads[at % features].add(reader.at(row, at));
  }
  StepScale scale{std::vector<double>(features, 0), std::vector<double>(features, 1),
                  spreads[0].count / static_cast<double>(train.size())};
  std::size_t scaled = 0;
  for (int feature = 0; feature < features; ++feature) {
    const StepSpread& spread = spreads[feature];
    if (spread.suits_network()) continue;
    // A feature that is nearly always the same would otherwise be huge where it is not.
    const double farthest = std::max(spread.most - spread.mean, spread.mean - spread.least);
    scale.centers[feature] = static_cast<float>(spread.mean);
    if (farthest > 0) scale.scales[feature] = std::max(spread.deviation(), farthest / 16);
    ++scaled;
  }
  if (scaled > 0) {
    add_note(notes, {"Standardized ", scaled, " of the ", counted(features, "feature"),
                     " over all training steps, as too large, too small or too far from 0."});
  }
  return scale;
}

void encode_steps(const StepScale& scale, const Dataset& data, Encoded& encoded) {
  const Shape wanted = encoded.shape;
  const Shape given = has_steps(data) ? shape_of_steps(data) : Shape();
  const bool is_flat = given.channels == 1 && given.size() == wanted.size();
  if (given.channels != wanted.channels && !is_flat) {
    refuse(
        code::bad_data,
        {"The model reads sequences of shape ", shape_json(wanted).dump(), ", but these rows ",
         given.is_sequence() ? "have shape " + shape_json(given).dump() : "are no such array", "."},
        {"Give { x, shape } or an npy file, with ", counted(wanted.channels, "number"),
         " a step."});
  }
  const StepReader reader(data);
  double size = 0;
  for (Row row = 0; row < encoded.count; ++row) {
    if (reader.size(row) > wanted.size() || reader.size(row) % wanted.channels != 0) {
      refuse(code::bad_data,
             {"Row ", row + 1, " has ", static_cast<double>(reader.size(row)) / wanted.channels,
              " steps, but the model reads from 1 to ", wanted.steps, "."},
             {"Cut it short, or train on a shape with more steps."});
    }
    size += reader.size(row);
  }
  check_limit(4 * size, limits::working_bytes, "bytes of inputs");
  encoded.values.reserve(static_cast<std::size_t>(size));
  for (Row row = 0; row < encoded.count; ++row) {
    encoded.starts.push_back(static_cast<std::uint32_t>(encoded.values.size() / wanted.channels));
    encoded.lengths.push_back(reader.size(row) / wanted.channels);
    for (int at = 0; at < reader.size(row); ++at) {
      const int feature = at % wanted.channels;
      encoded.values.push_back(
          finite_float((reader.at(row, at) - scale.centers[feature]) / scale.scales[feature]));
    }
  }
}

}  // namespace netling
