#include "model/autoencoder.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <string>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "common/random.h"
#include "data/encoding/state.h"
#include "data/json_fields.h"
#include "data/reconstruction/own_inputs.h"
#include "data/reconstruction/rebuilt_rows.h"
#include "model/code_layer.h"
#include "ops/noise.h"
#include "tasks/reconstruction.h"

namespace netling {
namespace {

/// Calls `visit` with runs of rows whose outputs take about a megabyte.
template <class Visit>
void in_runs(const Network& network, std::span<const Row> rows, Visit visit) {
  const std::size_t most = std::clamp(250'000 / network.output_size() / 24 * 24, 24, 960);
  for (std::size_t first = 0; first < rows.size(); first += most) {
    visit(rows.subspan(first, std::min(most, rows.size() - first)));
  }
}

std::vector<Row> first_rows(std::size_t count) {
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), Row{0});
  return rows;
}

const LayerPlan& code_layer_of(Model& model) {
  if (model.encoder().task() != Task::reconstruction) {
    refuse(
        code::bad_argument,
        {"This needs an autoencoder, and this model is for ", name_of(model.encoder().task()), "."},
        {"Train one with the task \"reconstruction\"."});
  }
  return code_layer(model.network().graph().plan);
}

void check_room_for(std::size_t rows, double numbers_each) {
  const double bytes = static_cast<double>(rows) * numbers_each * sizeof(double);
  if (bytes <= limits::working_bytes) return;
  refuse(code::over_limit,
         {"The reconstructions of ", rows, " rows would take ", bytes, " bytes, and the limit is ",
          limits::working_bytes, "."},
         {"Give fewer rows at a time, or score the file for its errors and codes."});
}

void check_rows_of(const Encoded& encoded, std::span<const Row> rows) {
  for (const Row row : rows) {
    if (row >= encoded.count) refuse(code::bad_argument, {"Row ", row, " is not in the data."});
  }
}

/// The network reads `read`, where it is asked for `asked`. The errors are against `encoded`, whose
/// `rows` those stand for.
Reconstructions rebuild(Model& model, const Encoded& encoded, std::span<const Row> rows,
                        const Examples& read, std::span<const Row> asked, bool with_cells) {
  const LayerPlan& code = code_layer_of(model);
  const Encoder& encoder = model.encoder();
  Network& network = model.network();
  const std::size_t columns = encoder.state().features.size();
  const auto size = static_cast<std::size_t>(network.output_size());
  const std::size_t cells = !with_cells ? 0 : columns > 0 ? columns : size;
  check_room_for(rows.size(), static_cast<double>(cells) + code.output.size());

  const Examples examples = encoded.examples();
  std::vector<float> inputs(size);
  Reconstructions rebuilt;
  rebuilt.cells.reserve(rows.size() * cells);
  in_runs(network, asked, [&](std::span<const Row> some) {
    const std::vector<Tensor> layers = network.activations(read, some);
    const std::vector<float>& codes = layers[code.path[0]].values;
    rebuilt.codes.insert(rebuilt.codes.end(), codes.begin(), codes.end());
    const std::span<const float> all = layers[network.graph().plan.size() - 1].values;
    for (std::size_t at = 0; at < some.size(); ++at) {
      const std::span<const float> outputs = all.subspan(at * size, size);
      write_actual_inputs(encoded, examples, rows[rebuilt.errors.size()], inputs);
      rebuilt.errors.push_back(rebuilding_error(inputs, outputs));
      if (with_cells) append_cells(encoder, outputs, rebuilt.cells);
      if (columns > 0) rebuilt.oddest.push_back(oddest_column(encoder, inputs, outputs));
    }
  });
  Predictions errors;
  errors.width = 1;
  errors.values = rebuilt.errors;
  require_finite(errors, rows);
  return rebuilt;
}

/// The layers after the code, with the model's weights.
std::unique_ptr<Network> decoder_of(Model& model, const LayerPlan& code) {
  const int first = code.path[0] + 1;
  Json recipe = Json::object();
  const Json& layers = model.settings().layers();
  recipe["layers"] = Json::array_t(layers.begin() + first, layers.end());
  recipe["loss"] = model.settings().network.at("loss");
  recipe["seed"] = 0;
  std::vector<Tensor> tensors;
  for (Tensor& tensor : model.network().tensors()) {
    for (int layer = first; layer < std::ssize(layers); ++layer) {
      const std::string prefix = join({"layers.", layer, "."});
      if (!tensor.name.starts_with(prefix)) continue;
      tensors.push_back({join({"layers.", layer - first, ".", tensor.name.substr(prefix.size())}),
                         tensor.shape, std::move(tensor.values)});
    }
  }
  auto decoder = std::make_unique<Network>(Inputs(code.output), recipe, model.context().registry,
                                           model.network().pass().pool);
  decoder->load(tensors);
  return decoder;
}

template <class Number>
std::vector<double> numbers_at(const std::vector<Number>& numbers, std::size_t width,
                               std::size_t column) {
  std::vector<double> values;
  values.reserve(numbers.size() / width);
  for (std::size_t at = column; at < numbers.size(); at += width) values.push_back(numbers[at]);
  return values;
}

}  // namespace

std::size_t code_size(Model& model) { return code_layer_of(model).output.size(); }

Reconstructions reconstruct(Model& model, const Dataset& data) {
  static_cast<void>(code_layer_of(model));
  const Encoded encoded = model.encoder().encode(data);
  const std::vector<Row> rows = first_rows(encoded.count);
  return rebuild(model, encoded, rows, encoded.examples(), rows, true);
}

std::vector<double> decode(Model& model, std::span<const float> codes) {
  const LayerPlan& code = code_layer_of(model);
  const auto width = static_cast<std::size_t>(code.output.size());
  if (codes.size() % width != 0 || !all_finite(codes)) {
    refuse(code::bad_argument, {"Each code of this model is ", width, " finite numbers."});
  }
  const std::vector<Row> rows = first_rows(codes.size() / width);
  const auto size = static_cast<std::size_t>(model.network().output_size());
  check_room_for(rows.size(), static_cast<double>(size));
  std::vector<float> outputs(rows.size() * size);
  if (&code == &model.network().graph().plan.back()) {
    std::ranges::copy(codes, outputs.begin());
  } else if (!rows.empty()) {
    decoder_of(model, code)
        ->predict({.shape = code.output, .count = rows.size(), .values = codes}, rows, outputs);
  }
  if (!all_finite(outputs)) {
    refuse(code::bad_argument, {"The network overflows on these codes."}, {"Give smaller ones."});
  }
  std::vector<double> cells;
  for (const Row row : rows) {
    append_cells(model.encoder(), std::span(outputs).subspan(row * size, size), cells);
  }
  return cells;
}

ShownRows show_rows(Model& model, const Encoded& encoded, std::span<const Row> rows) {
  static_cast<void>(code_layer_of(model));
  check_rows_of(encoded, rows);
  const Examples examples = encoded.examples();
  const auto size = static_cast<std::size_t>(examples.shape.size());
  check_room_for(rows.size(), 4.0 * static_cast<double>(size));
  const double deviation = number_at(model.settings().network, "inputNoise");
  ShownRows shown;
  std::vector<float> read(rows.size() * size);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::span<float> inputs = std::span(read).subspan(at * size, size);
    write_actual_inputs(encoded, examples, rows[at], inputs);
    append_cells(model.encoder(), inputs, shown.inputs);
    write_inputs(examples, rows[at], inputs.data());
    if (deviation == 0) continue;
    ops::add_noise(inputs, deviation, Random(0, Stream::noise, rows[at]));
    append_cells(model.encoder(), inputs, shown.noisy);
  }
  shown.rebuilt =
      rebuild(model, encoded, rows, {.shape = examples.shape, .count = rows.size(), .values = read},
              first_rows(rows.size()), true);
  return shown;
}

std::vector<float> codes_of(Model& model, const Encoded& encoded, std::span<const Row> rows) {
  check_rows_of(encoded, rows);
  return rebuild(model, encoded, rows, encoded.examples(), rows, false).codes;
}

std::vector<std::vector<double>> code_range(Model& model, const Encoded& encoded,
                                            std::span<const Row> rows) {
  const std::vector<float> codes = codes_of(model, encoded, rows);
  std::vector<std::vector<double>> ends(codes.size() / rows.size());
  for (std::size_t number = 0; number < ends.size(); ++number) {
    const std::vector<double> values = numbers_at(codes, ends.size(), number);
    ends[number] = {value_at_share(values, 0.01), value_at_share(values, 0.99)};
  }
  return ends;
}

Json describe_code(std::span<const LayerPlan> layers) {
  const LayerPlan& code = code_layer(layers);
  return {{"layer", code.path[0]}, {"size", code.output.size()}};
}

Outcomes rebuilt_outcomes(Network& network, const Encoded& encoded, std::span<const Row> rows) {
  const Examples examples = encoded.examples();
  const auto size = static_cast<std::size_t>(network.output_size());
  std::vector<float> inputs(size);
  std::vector<float> outputs;
  Outcomes outcomes;
  outcomes.rows.assign(rows.begin(), rows.end());
  in_runs(network, rows, [&](std::span<const Row> some) {
    outputs.resize(some.size() * size);
    const double share = static_cast<double>(some.size()) / static_cast<double>(rows.size());
    outcomes.loss += share * network.evaluate(examples, some, outputs);
    for (std::size_t at = 0; at < some.size(); ++at) {
      write_actual_inputs(encoded, examples, some[at], inputs);
      add_rebuilt_row(outcomes, inputs, std::span(outputs).subspan(at * size, size));
    }
  });
  return outcomes;
}

std::vector<AddedColumn> rebuilt_columns(Model& model, const Encoded& encoded) {
  const std::vector<Feature>& features = model.encoder().state().features;
  const std::vector<Row> rows = first_rows(encoded.count);
  const Reconstructions rebuilt =
      rebuild(model, encoded, rows, encoded.examples(), rows, !features.empty());
  std::vector<AddedColumn> added{{"error", rebuilt.errors}};
  if (!features.empty()) {
    added.push_back({"oddest", numbers_at(rebuilt.oddest, 1, 0), false, model.encoder().columns()});
  }
  const std::size_t width = code_size(model);
  for (std::size_t number = 0; number < width; ++number) {
    added.push_back({join({"code_", number + 1}), numbers_at(rebuilt.codes, width, number)});
  }
  for (std::size_t at = 0; at < features.size(); ++at) {
    added.push_back({"reconstruction_" + features[at].name,
                     numbers_at(rebuilt.cells, features.size(), at), false,
                     features[at].categories});
  }
  return added;
}

}  // namespace netling
