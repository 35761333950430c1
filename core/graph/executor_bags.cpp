// The executor's inputs that are bags. A batch only points to them, where the examples have them.

#include <algorithm>

#include "graph/executor.h"

namespace netling {
namespace {

struct BagsOfBatch final : Workspace {
  std::vector<Nonzeros::List> lists;
};

}  // namespace

void Executor::bind_bags() {
  auto own = std::make_unique<BagsOfBatch>();
  const auto is_bag = [](const Node& node) { return node.layout.is_bag; };
  own->lists.resize(static_cast<std::size_t>(std::ranges::count_if(nodes_, is_bag)) * capacity_);
  bags_ = own->lists;
  workspaces_.push_back(std::move(own));

  std::size_t next = 0;
  for (std::size_t value = 0; value < nodes_.size(); ++value) {
    if (is_bag(nodes_[value])) flows_[value].bags = bags_.subspan(capacity_ * next++, capacity_);
    for (const Value input : nodes_[value].inputs) {
      if (is_bag(nodes_[input])) flows_[value].bags = flows_[input].bags;
    }
  }
}

void Executor::load_bags(const Examples& examples, std::span<const Row> rows) const {
  assert(examples.bags.size() * capacity_ == bags_.size());
  std::span<Nonzeros::List> to = bags_;
  for (const Bags& bags : examples.bags) {
    std::ranges::transform(rows, to.begin(), [&](Row row) { return bags[row]; });
    to = to.subspan(capacity_);
  }
}

}  // namespace netling
