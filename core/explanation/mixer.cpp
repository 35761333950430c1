#include "explanation/mixer.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "model/background.h"

namespace netling {
namespace {

void require_columns(const Model& model, bool has_columns) {
  if (model.encoder().task() == Task::reconstruction) {
    refuse(code::bad_argument, {"This is for a model with a target, and an autoencoder has none."},
           {"Each of its predictions names the column that is oddest."});
  }
  if (has_columns) return;
  refuse(code::bad_argument,
         {"This is for a model that reads the columns of a table, not pictures or sequences."});
}

double multiply_adds(const Graph& graph) {
  double cost = 500;  // loading and decoding an example take as long as this many
  for (const Parameter& parameter : graph.parameters) {
    if (!graph.groups[parameter.group].is_sparse) cost += parameter.count();
  }
  return cost;
}

}  // namespace

Mixer::Mixer(Model& model, const Answering& how, bool may_split) : model_(model), how_(how) {
  require_columns(model, !model.encoder().columns().empty());
  if (model.encoder().shape().is_sequence()) may_split = false;
  for (int member = 0; may_split && member < how.count; ++member) {
    splits_.push_back(SplitNetwork::of(model.network(how.first + member), model.encoder()));
    if (!splits_.back()) may_split = false;
  }
  if (!may_split) splits_.clear();
  for (int member = 0; member < how.count; ++member) {
    Network& network = may_split ? splits_[member]->tail() : model.network(how.first + member);
    cost_ += multiply_adds(network.graph());
  }
}

std::size_t Mixer::slice() const {
  return static_cast<std::size_t>(std::clamp(1e8 / cost_, 12.0, 1200.0));
}

double Mixer::room() const {
  constexpr double most_floats = 16 << 20;
  auto floats = static_cast<double>(model_.encoder().shape().size());
  for (const auto& split : splits_) floats += static_cast<double>(split->inputs());
  return most_floats / floats;
}

void Mixer::load(FeatureRows rows) {
  rows_ = std::move(rows);
  if (splits_.empty()) {
    views_ = rows_.views(model_.encoder());
    return;
  }
  const Encoded encoded = rows_.encode(model_.encoder());
  for (const auto& split : splits_) split->load(encoded.examples());
}

Encoded Mixer::encode(std::span<const Swap> swaps) {
  const std::size_t count = swaps.size();
  std::vector<Row> picks(views_.size() * count);  // [column][example]
  for (std::size_t example = 0; example < count; ++example) {
    const Swap& swap = swaps[example];
    if (swap.restarts) sources_.assign(views_.size(), swap.from);
    sources_[swap.column] = swap.to;
    for (std::size_t at = 0; at < views_.size(); ++at) picks[at * count + example] = sources_[at];
  }
  for (std::size_t at = 0; at < views_.size(); ++at) {
    views_[at].picks = std::span(picks).subspan(at * count, count);
  }
  return encode_picks(model_.encoder(), views_, count);
}

Outcomes Mixer::answer(std::span<const Swap> swaps, const Examples& answers) {
  std::vector<Row> all(swaps.size());
  std::iota(all.begin(), all.end(), Row{0});
  const auto with_answers = [&](Examples examples) {
    examples.classes = answers.classes;
    examples.targets = answers.targets;
    return examples;
  };
  if (splits_.empty()) return model_.answer(with_answers(encode(swaps).examples()), all, how_);
  std::vector<Model::Shortcut> tails;
  tails.reserve(splits_.size());
  for (const auto& split : splits_) {
    tails.push_back({&split->tail(), with_answers(split->sums_after(swaps))});
  }
  return model_.answer(answers, all, how_, tails);
}

FeatureRows background_of(const Model& model) {
  require_columns(model, can_have_background(model.encoder()));
  return model.extras().background ? *model.extras().background : typical_row(model.encoder());
}

}  // namespace netling
