#include "model/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "common/error.h"
#include "common/limits.h"
#include "common/random.h"
#include "compute/jobs.h"
#include "data/language/corpus.h"
#include "data/predictions_csv.h"
#include "metrics/summary.h"
#include "model/autoencoder.h"
#include "model/description.h"
#include "model/familiarity.h"
#include "model/joint_loss.h"
#include "model/language_network.h"
#include "model/model_plan.h"
#include "model/pretrained.h"
#include "model/stored_report.h"
#include "model/subject.h"
#include "network/neurons.h"
#include "tasks/multi_label.h"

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
            limits::working_bytes, "."},
           {"Give fewer rows at a time."});
  }
}

/// Each row's values, and then its probabilities.
std::vector<double> numbers_by_row(const Predictions& predictions) {
  std::vector<double> numbers;
  numbers.reserve(predictions.values.size() + predictions.probabilities.size());
  for (std::size_t row = 0; row < predictions.count; ++row) {
    const auto add = [&](const auto& all) {
      if (all.empty()) return;
      const auto* own = &all[row * predictions.width];
      numbers.insert(numbers.end(), own, own + predictions.width);
    };
    add(predictions.values);
    add(predictions.probabilities);
  }
  return numbers;
}

}  // namespace

std::string member_prefix(int member) { return member == 0 ? "" : join({"members.", member, "."}); }

std::int64_t member_seed(const Recipe& recipe, int member) {
  if (member == 0) return recipe.seed;
  return static_cast<std::int64_t>(Random(recipe.seed, Stream::members, member).bits() >> 11);
}

Model::Model(Recipe recipe, Encoder encoder, Context context)
    : encoder_(std::move(encoder)), context_(std::move(context)) {
  // An ensemble shares out its members, which needs less waiting than sharing out each product.
  ThreadPool* const pool = recipe.members == 1 ? context_.pool.get() : nullptr;
  Json network = recipe.network;
  for (int member = 0; member < recipe.members; ++member) {
    network["seed"] = member_seed(recipe, member);
    networks_.push_back(std::make_unique<Network>(encoder_.inputs(), network, context_.registry,
                                                  pool, Passes(), member));
    if (encoder_.base() != nullptr) start_unfrozen_blocks(*encoder_.base(), *networks_.back());
  }
  answering_.count = recipe.members;
  if (encoder_.labels().size() == 2) answering_.decision.positive = 1;
  set_recipe(std::move(recipe));
}

void Model::set_recipe(Recipe recipe) {
  recipe_ = write_recipe(recipe);
  settings_ = std::move(recipe);
  set_threshold(static_cast<float>(settings_.threshold.value_or(0.5)));
  const std::optional<Named<double>>& by_label = settings_.label_thresholds;
  set_label_thresholds(by_label ? label_thresholds(*by_label, encoder_.targets())
                                : std::vector<float>());
  set_temperature(static_cast<float>(settings_.temperature.value_or(1)));
}

Model Model::load(std::string_view bytes, const Context& context) {
  const ModelFile file = read_model_file(bytes);
  std::optional<Model> model;
  read_parts([&] {
    Recipe recipe = read_recipe(check_stored_recipe(file.parts.at("recipe")));
    Encoder encoder = Encoder::from_json(file.parts.at("encoder"));
    if (recipe.base) encoder = restore_base(encoder, *recipe.base, file, context.pool);
    // A small file must not make us allocate a large network.
    std::int64_t missing = count_parameters(plan_layers(recipe, encoder, context.registry));
    for (int member = 1; member < recipe.members; ++member) {
      missing += count_parameters(
          plan_network(encoder.inputs(), recipe.network, context.registry, member));
    }
    missing += recipe.members * encoder.inputs().embedded_weights();
    for (const Tensor& tensor : file.tensors) missing -= std::ssize(tensor.values);
    if (missing > 0) {
      refuse(code::bad_model, {"The model file is corrupt: it lacks ", missing, " weights."});
    }

    model.emplace(std::move(recipe), std::move(encoder), context);
    model->load_tensors(file.tensors);
    if (model->decision().positive >= 0) model->set_threshold(file.parts.at("threshold"));
    if (file.parts.contains("thresholds")) {
      const auto each = read_json<Named<double>>(file.parts["thresholds"]);
      model->set_label_thresholds(label_thresholds(each, model->encoder().targets()));
    }
    const float temperature = file.parts.value("temperature", 1.0F);
    if (!std::isnormal(temperature) || temperature < 0) {
      refuse(code::bad_model, {"The model file is corrupt: its temperature is not above 0."});
    }
    model->set_temperature(temperature);
    if (file.parts.contains("familiarity")) {
      model->familiarity_ = Familiarity::from_json(file.parts["familiarity"], model->encoder_);
    }
    model->lineage_ = file.parts.value("lineage", Json());
    model->report_ = unpack_report(file.parts.at("report"));
    model->extras_ = read_extras(file.parts, model->encoder_);
    static_cast<void>(model->summary());  // which reads all of the report
  });
  return std::move(model).value();
}

Model Model::copy() const {
  Model other(settings_, encoder_, context_);
  other.load_tensors(tensors());
  other.answering_ = answering_;
  other.familiarity_ = familiarity_;
  other.report_ = report_;
  other.extras_ = extras_;
  other.lineage_ = lineage_;
  return other;
}

ModelFile Model::to_file(bool with_base) const {
  ModelFile file;
  file.parts["recipe"] = recipe_;
  file.parts["encoder"] = encoder_.to_json();
  file.parts["labels"] = encoder_.probability_names();
  if (decision().positive >= 0) file.parts["threshold"] = decision().threshold;
  if (encoder_.task() == Task::multi_label) {
    file.parts["thresholds"] = as_json(named_thresholds(decision(), encoder_.targets()));
  }
  if (answering_.temperature != 1) file.parts["temperature"] = answering_.temperature;
  file.parts["report"] = report_;
  if (familiarity_) file.parts["familiarity"] = familiarity_->to_json();
  write_extras(extras_, encoder_, file.parts);
  if (!lineage_.is_null()) file.parts["lineage"] = lineage_;
  file.tensors = tensors();
  if (settings_.base) store_base(*encoder_.base(), with_base, file);
  return file;
}

Network& Model::network(int member) {
  if (member < 0 || member >= members()) {
    refuse(code::bad_argument,
           {"There is no member ", member, ": the last is ", members() - 1, "."}, {},
           {"options.member"});
  }
  return *networks_[member];
}

std::vector<Tensor> Model::tensors() const {
  std::vector<Tensor> all;
  for (int member = 0; member < members(); ++member) {
    append(all, with_prefix(member_prefix(member), networks_[member]->tensors()));
  }
  return all;
}

void Model::load_tensors(std::span<const Tensor> tensors) {
  for (int member = 0; member < members(); ++member) {
    Network& own = *networks_[member];
    own.graph().write(tensors, member_prefix(member), own.parameters());
  }
}

Json Model::signature() const {
  Json signature = encoder_.signature();
  const Graph& graph = networks_[0]->graph();
  if (!graph.embedding_names.empty()) signature["embeddingNames"] = graph.embedding_names;
  signature["layers"] = describe_layers(graph.plan);
  if (encoder_.language() != nullptr) signature["heads"] = count_heads(graph);
  if (encoder_.task() == Task::reconstruction) signature["code"] = describe_code(graph.plan);
  return signature;
}

std::string Model::summary() const {
  return report_.is_null() ? ""
                           : summarise_report(read_json<Report>(report_), subject_lines(*this));
}

std::vector<const Graph*> Model::graphs(const Answering& how) const {
  std::vector<const Graph*> chosen(how.count);
  for (int at = 0; at < how.count; ++at) chosen[at] = &networks_[how.first + at]->graph();
  return chosen;
}

Decoding Model::decoding() const { return {graphs(answering_), encoder_, answering_.temperature}; }

Json Model::describe() const {
  const std::vector<const Graph*> all = graphs(answering_);
  const Graph base = settings_.base ? frozen_graph(*settings_.base) : Graph();
  return describe_model(all, decoding(), decision(), base);
}

Outcomes Model::answer(const Examples& examples, std::span<const Row> rows, const Answering& how,
                       std::span<const Shortcut> shortcuts) {
  const Network& first = *networks_[how.first];
  check_answer_size(rows.size(), first.output_size());
  const std::size_t size = rows.size() * first.output_size();
  const bool has_answers = examples.has_answers();
  const bool has_joint_loss = has_answers && (how.count > 1 || how.temperature != 1);

  // Members answer in waves, one on each thread, so that few outputs are in memory at a time.
  ThreadPool* const pool = rows.size() > 1 ? context_.pool.get() : nullptr;
  const int wave = pool != nullptr ? pool->threads() : 1;
  std::vector<std::vector<float>> outputs(wave);
  std::vector<double> losses(how.count);
  std::vector<float> mean(has_joint_loss ? size : 0);
  const auto outputs_of = [&](int member) {
    if (member % wave == 0) {
      run_jobs(pool, std::min(wave, how.count - member), [&](int at) {
        outputs[at].resize(size);
        const int own = member + at;
        const bool is_whole = shortcuts.empty();
        Network& network = is_whole ? *networks_[how.first + own] : *shortcuts[own].network;
        losses[own] =
            network.evaluate(is_whole ? examples : shortcuts[own].examples, rows, outputs[at]);
      });
    }
    std::vector<float>& own = outputs[member % wave];
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += own[i] / static_cast<float>(how.count);
    return std::move(own);
  };

  Outcomes outcomes;
  outcomes.predicted = Decoding(graphs(how), encoder_, how.temperature).decode(outputs_of);
  task().decide(outcomes.predicted, how.decision);
  outcomes.loss = has_joint_loss && !rows.empty()
                      ? joint_loss(first.graph().loss, mean, how.temperature, examples, rows)
                      : losses[0];
  return outcomes;
}

Predictions Model::predict(const Encoded& encoded) {
  const std::vector<Row> rows = every_row(encoded.count);
  Predictions predictions = encoder_.task() == Task::reconstruction
                                ? rebuilt_outcomes(network(), encoded, rows).predicted
                                : answer(encoded.examples(), rows, answering_).predicted;
  require_finite(predictions, rows);
  if (familiarity_) predictions.unfamiliar = familiarity_->judge(encoded);
  return predictions;
}

Predictions Model::predict(const Dataset& data) { return predict(encoder_.encode(data)); }

Bounds Model::intervals(const Dataset& data, const Predictions& predictions, double level) const {
  check_level(level, extras_.intervals.get(), encoder_);
  if (predictions.values.size() != data.rows() * encoder_.targets().size()) {
    refuse(code::bad_argument, {"These predictions are not those for this data."});
  }
  return extras_.intervals->around(predictions, encoder_, data, every_row(data.rows()), level);
}

ScoredFile Model::score(const Dataset& data, std::optional<double> level) {
  if (data.kind() == Dataset::Kind::text && encoder_.language() == nullptr) {
    return score(text_as_table(data, encoder_.columns()), level);
  }
  Encoded encoded = encoder_.encode(data);
  if (encoder_.task() == Task::reconstruction && level.value_or(0) == 0) {
    return {predictions_csv(data, encoder_, {}, {}, rebuilt_columns(*this, encoded)),
            std::move(encoded.notes)};
  }
  const Predictions predictions = predict(encoded);
  note_unfamiliar(predictions.unfamiliar, data, encoded.notes);
  if (!level && extras_.intervals && extras_.intervals->highest_level() >= usual_level)
    level = usual_level;
  std::vector<AddedColumn> added;
  if (level.value_or(0) != 0)
    added = bound_columns(intervals(data, predictions, *level), encoder_.targets());
  if (const auto& flags = predictions.unfamiliar; !flags.empty()) {
    added.push_back({"unfamiliar", {flags.begin(), flags.end()}, true});
  }
  return {predictions_csv(data, encoder_, numbers_by_row(predictions), predictions.classes, added),
          std::move(encoded.notes)};
}

std::vector<Tensor> Model::activations(const Dataset& data, int member) {
  const Encoded encoded = encoder_.encode(data);
  return network(member).activations(encoded.examples(), every_row(encoded.count));
}

Surface Model::surface(const Json& request) {
  const Encoded grid = encoder_.encode_grid(request);
  Predictions predictions = predict(grid);
  Surface surface;
  surface.values = std::move(predictions.probabilities);
  if (surface.values.empty())
    surface.values.assign(predictions.values.begin(), predictions.values.end());
  if (request.contains("neurons") && request["neurons"] == true) {
    const std::vector<Row> rows = every_row(grid.count);
    surface.inputs = unpack_inputs(grid, rows);
    surface.layers = network(request.value("member", 0)).activations(grid.examples(), rows);
  }
  return surface;
}

Outcomes Model::evaluate(const Encoded& encoded, std::span<const Row> rows, const Answering& how) {
  if (encoded.windows) return text_outcomes(network(how.first), encoded, rows);
  if (encoded.rebuilds) return rebuilt_outcomes(network(), encoded, rows);
  Outcomes outcomes = answer(encoded.examples(), rows, how);
  outcomes.rows.assign(rows.begin(), rows.end());
  task().add_answers(outcomes, encoded);
  return outcomes;
}

void Model::set_weight(std::string_view from, std::string_view to, float weight, int member) {
  Neurons(network(member)).set_weight(from, to, weight);
  note_edit();
}

void Model::set_bias(std::string_view neuron, float bias, int member) {
  Neurons(network(member)).set_bias(neuron, bias);
  note_edit();
}

void Model::note_edit() {
  if (!report_.is_null() && !report_.contains("outdated")) {
    report_["outdated"] = true;
    report_["notes"].push_back("Weights were edited after these scores were measured.");
  }
  extras_.forget_answers();
  ++edits_;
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
              ": its values or the weights are too large."},
             {"Scale the inputs, or train again at a lower learning rate."});
    }
  };
  check(predictions.probabilities);
  check(predictions.values);
}

}  // namespace netling
