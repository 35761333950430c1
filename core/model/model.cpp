#include "model/model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "common/error.h"
#include "common/limits.h"
#include "data/predictions_csv.h"
#include "metrics/summary.h"
#include "model/decoding.h"
#include "model/description.h"
#include "model/recipe.h"
#include "network/neurons.h"
#include "training/setup.h"

namespace netling {
namespace {

std::vector<Row> every_row(std::size_t count) {
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), Row{0});
  return rows;
}

void check_answer_size(std::size_t rows, double numbers_a_row) {
  const double bytes = static_cast<double>(rows) * numbers_a_row * sizeof(float);
  if (bytes > limits::working_bytes) {
    refuse(code::over_limit,
           {"The answers for ", rows, " rows would take ", bytes, " bytes, and the limit is ",
            limits::working_bytes, ". Give fewer rows at a time."});
  }
}

}  // namespace

Model::Model(Json recipe, Encoder encoder, Context context)
    : recipe_(std::move(recipe)), encoder_(std::move(encoder)), context_(std::move(context)) {
  build_network();
  if (encoder_.labels().size() == 2) decision_.positive = 1;
  if (recipe_["threshold"].is_number()) decision_.threshold = recipe_["threshold"];
}

void Model::build_network() {
  network_ =
      std::make_unique<Network>(encoder_.inputs(), recipe_, context_.registry, context_.pool.get());
}

Model Model::load(std::string_view bytes, const Context& context) {
  const ModelFile file = read_model_file(bytes);
  std::optional<Model> model;
  read_parts([&] {
    Json recipe = check_stored_recipe(file.parts.at("recipe"));
    Encoder encoder = Encoder::from_json(file.parts.at("encoder"));
    // A small file must not make us allocate a large network.
    std::int64_t missing = 0;
    for (const LayerPlan& layer : plan_layers(recipe, encoder, context.registry)) {
      missing += layer.parameters;
    }
    for (const Tensor& tensor : file.tensors) missing -= std::ssize(tensor.values);
    if (missing > 0) {
      refuse(code::bad_model, {"The model file is corrupt: it lacks ", missing, " weights."});
    }

    model.emplace(std::move(recipe), std::move(encoder), context);
    model->network_->load(file.tensors);
    if (model->decision_.positive >= 0) model->decision_.threshold = file.parts.at("threshold");
    model->report_ = file.parts.at("report");
    static_cast<void>(model->summary());  // which reads all of the report
  });
  return std::move(model).value();
}

ModelFile Model::to_file() const {
  ModelFile file;
  file.parts["recipe"] = recipe_;
  file.parts["encoder"] = encoder_.to_json();
  file.parts["labels"] = encoder_.labels();
  if (decision_.positive >= 0) file.parts["threshold"] = decision_.threshold;
  file.parts["report"] = report_;
  file.tensors = network_->tensors();
  return file;
}

std::string Model::save() const { return write_model_file(to_file()); }

Json Model::signature() const {
  Json signature = encoder_.signature();
  signature["layers"] =
      describe_layers(plan_network(encoder_.inputs(), recipe_, context_.registry));
  return signature;
}

std::string Model::summary() const { return report_.is_null() ? "" : summarise_report(report_); }

Json Model::describe() const {
  const std::array members{&network_->graph()};
  return describe_model(members, Decoding(members, encoder_), decision_);
}

Predictions Model::interpret(std::vector<float> outputs, const Decision& decision) const {
  const Decoding decoding(std::array{&network_->graph()}, encoder_);
  Predictions predictions = decoding.decode([&](int /*member*/) { return std::move(outputs); });
  if (encoder_.task() == Task::classification) predictions.decide(decision);
  return predictions;
}

Predictions Model::predict(const Encoded& encoded) {
  check_answer_size(encoded.count, network_->output_size());
  const std::vector<Row> rows = every_row(encoded.count);
  std::vector<float> outputs(rows.size() * network_->output_size());
  network_->predict(encoded.examples(), rows, outputs);
  Predictions predictions = interpret(std::move(outputs), decision_);
  require_finite(predictions, rows);
  return predictions;
}

Predictions Model::predict(const Dataset& data) { return predict(encoder_.encode(data)); }

ScoredFile Model::score(const Dataset& data) {
  Encoded encoded = encoder_.encode(data);
  Predictions predictions = predict(encoded);
  std::vector<double>& values = predictions.values;
  values.insert(values.end(), predictions.probabilities.begin(), predictions.probabilities.end());
  return {predictions_csv(data, encoder_, values, predictions.classes), std::move(encoded.notes)};
}

std::vector<Tensor> Model::activations(const Encoded& encoded) {
  return network_->activations(encoded.examples(), every_row(encoded.count));
}

std::vector<Tensor> Model::activations(const Dataset& data) {
  return activations(encoder_.encode(data));
}

Surface Model::surface(const Json& request) {
  const Encoded grid = encoder_.encode_grid(request);
  Predictions predictions = predict(grid);
  Surface surface;
  surface.values = std::move(predictions.probabilities);
  surface.values.insert(surface.values.end(), predictions.values.begin(), predictions.values.end());
  if (request.contains("neurons") && request["neurons"] == true) {
    surface.inputs = unpack_inputs(grid, every_row(grid.count));
    surface.layers = activations(grid);
  }
  return surface;
}

Outcomes Model::evaluate(const Encoded& encoded, std::span<const Row> rows,
                         const Decision& decision) {
  const auto size = static_cast<std::size_t>(network_->output_size());
  check_answer_size(rows.size(), network_->output_size());
  const Examples examples = encoded.examples();
  std::vector<float> outputs(rows.size() * size);
  Outcomes outcomes;
  outcomes.rows.assign(rows.begin(), rows.end());
  outcomes.loss = network_->evaluate(examples, rows, outputs);
  outcomes.predicted = interpret(std::move(outputs), decision);
  if (encoder_.task() == Task::classification) {
    outcomes.classes.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) outcomes.classes[i] = examples.classes[rows[i]];
    return outcomes;
  }
  outcomes.values.resize(rows.size() * size);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::copy_n(&encoded.actual[rows[i] * size], size, &outcomes.values[i * size]);
  }
  return outcomes;
}

void Model::set_weight(std::string_view from, std::string_view to, float weight) {
  Neurons(*network_).set_weight(from, to, weight);
  note_edit();
}

void Model::set_bias(std::string_view neuron, float bias) {
  Neurons(*network_).set_bias(neuron, bias);
  note_edit();
}

void Model::note_edit() {
  if (!report_.is_null() && !report_.contains("outdated")) {
    report_["outdated"] = true;
    report_["notes"].push_back("Weights were edited after these scores were measured.");
  }
  edited_ = true;
}

std::vector<float> unpack_inputs(const Encoded& encoded, std::span<const Row> rows) {
  const Examples examples = encoded.examples();
  const auto width = static_cast<std::size_t>(encoded.shape.size());
  check_answer_size(rows.size(), static_cast<double>(width));
  std::vector<float> inputs(rows.size() * width);
  for (std::size_t i = 0; i < rows.size(); ++i) examples.unpack(rows[i], &inputs[i * width]);
  return inputs;
}

void require_finite(const Predictions& predictions, std::span<const Row> rows) {
  const auto check = [&](const auto& numbers) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (std::isfinite(numbers[i])) continue;
      refuse(code::bad_data,
             {"The network overflows on row ", rows[i / predictions.width] + 1,
              ": its values or the weights are too large. Scale the inputs, or train again at a "
              "lower learning rate."});
    }
  };
  check(predictions.probabilities);
  check(predictions.values);
}

}  // namespace netling
