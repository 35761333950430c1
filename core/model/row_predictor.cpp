#include "model/row_predictor.h"

#include <algorithm>
#include <cmath>

namespace netling {

RowPredictor::RowPredictor(Model& model)
    : row_(model.encoder()),
      task_(model.task()),
      decision_(model.decision()),
      decoding_(model.decoding()),
      pass_{.pool = &pool_} {
  pass_.rows = 1;
  for (Predictions* const own : {&answer_, &own_}) {
    const int widest = std::max(model.network().output_size(), 2);
    own->classes.reserve(1);
    own->probabilities.reserve(widest);
    own->values.reserve(widest);
  }
  for (int member = 0; member < model.members(); ++member) {
    Network& network = model.network(member);
    const Executor::Options options{1, 1, network.passes(), network.parameters()};
    members_.push_back(
        {Executor(network.graph(), options), network.graph().last(), network.output_size()});
  }
}

const Predictions* RowPredictor::predict() {
  const Examples* const examples = row_.encode();
  if (examples == nullptr) return nullptr;
  constexpr Row only = 0;
  for (int at = 0; at < std::ssize(members_); ++at) {
    const Member& member = members_[at];
    member.executor.load(pool_, *examples, {&only, 1});
    member.executor.forward(pass_);
    member.executor.finish(pass_);
    Predictions& own = at == 0 ? answer_ : own_;
    own.probabilities.resize(member.outputs);
    member.executor.copy_out(member.last, 1, own.probabilities.data());
    decoding_.take_member_steps(at, own);
    if (at > 0) Decoding::add(own_, answer_);
  }
  decoding_.take_joint_steps(answer_);
  task_.decide(answer_, decision_);

  const auto is_finite = [](auto number) { return std::isfinite(number); };
  if (std::ranges::all_of(answer_.probabilities, is_finite) &&
      std::ranges::all_of(answer_.values, is_finite)) {
    return &answer_;
  }
  for (Member& member : members_) member.executor.clear();
  return nullptr;
}

}  // namespace netling
