#include "training/muon.h"

#include "ops/embedding_bag.h"

namespace netling {

std::shared_ptr<Muon> Muon::create(const Graph& graph) { return std::make_shared<Muon>(graph); }

Muon::Muon(const Graph& graph) : graph_(graph), roles_(graph.parameters.size(), Role::hidden) {
  find_roles();
  for (std::size_t at = 0; at < roles_.size(); ++at) {
    const Parameter& parameter = graph.parameters[at];
    if (roles_[at] != Role::hidden || !parameter.learns()) continue;
    hidden_.push_back({MuonMatrix(parameter.panels, parameter.offset), parameter.group});
    cost_ += hidden_.back().matrix.cost();
  }
}

void Muon::find_roles() {
  // From the last node to the first, so that tied weights end up as an embedding.
  bool is_output = true;
  for (Value value = graph_.last(); value >= 0; --value) {
    const Node& node = graph_.nodes[value];
    if (node.parameters.empty()) continue;
    const std::string_view kind = node.operation->kind();
    const bool multiplies = kind == "linear" || kind == "conv2d" || kind == "recurrence";
    for (const int used : node.parameters) {
      const bool is_vector = graph_.parameters[used].kind != Parameter::Kind::weights;
      // An orthogonal step would fill in the connections that a wired layer lacks.
      roles_[used] = is_vector                            ? Role::vector
                     : is_output || kind == "wiredLinear" ? Role::output
                     : multiplies                         ? Role::hidden
                                                          : Role::embedding;
    }
    is_output = is_output && !multiplies && kind != "wiredLinear";
  }
}

void Muon::configure(const OptimizerSettings& settings) { settings_ = settings; }

Update Muon::for_role(Update update, Role role) const {
  const std::optional<double> own = role == Role::embedding ? settings_.embedding_factor
                                    : role == Role::output  ? settings_.output_factor
                                                            : settings_.vector_factor;
  const auto factor = static_cast<float>(own.value_or(1));
  update.rate *= factor;
  update.shrink = 1 - (1 - update.shrink) * factor;
  return update;
}

void Muon::apply(ThreadPool& pool, std::span<const Update> updates, float rate,
                 std::span<float> gradients) {
  pool.run({static_cast<int>(hidden_.size()), 1, 1, cost_}, [&](Piece piece) {
    Hidden& hidden = hidden_[piece.part];
    Update update = updates[hidden.group];
    update.rate = rate * graph_.groups[hidden.group].rate;
    update.beta1 = static_cast<float>(settings_.momentum.value_or(0));
    hidden.matrix.step(update, gradients.data());
  });
  for (std::size_t at = 0; at < roles_.size(); ++at) {
    const Parameter& parameter = graph_.parameters[at];
    if (roles_[at] == Role::hidden || !parameter.learns()) continue;
    if (graph_.groups[parameter.group].is_sparse) continue;
    for_role(updates[parameter.group], roles_[at])
        .apply(parameter.offset, &gradients[parameter.offset], parameter.panels.size());
  }
  for (int group = 0; group < std::ssize(updates); ++group) {
    if (!graph_.groups[group].is_sparse) continue;
    ops::update_tables(graph_, group, for_role(updates[group], Role::embedding), gradients, false);
  }
}

}  // namespace netling
