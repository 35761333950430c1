#include "training/loans.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "common/ranking.h"
#include "model/model_file.h"

namespace netling {
namespace {

struct LentMember {
  int index = 0;
  StoredMember state;
  NETLING_FIELDS(index, state)
};

struct Loan {
  std::int64_t number = 0;
  std::vector<LentMember> members;
  NETLING_FIELDS(number, members)
};

std::string write_loan(const Training& training, Loan loan) {
  ModelFile file;
  file.parts["recipe"] = training.recipe_json();
  for (auto& [index, state] : loan.members) {
    const Member& member = *training.ensemble().members().at(index);
    std::vector<Tensor> tensors = member.network().tensors();
    state = member.store(tensors);
    append(file.tensors, with_prefix(join({index, "."}), std::move(tensors)));
  }
  file.parts["training"] = as_json(loan);
  return write_model_file(std::move(file));
}

void resume_loan(Training& training, const Loan& loan, const ModelFile& file) {
  if (file.parts.at("recipe") != training.recipe_json()) {
    refuse(code::bad_argument, {"The loan is of a run with another recipe."});
  }
  for (const auto& [index, state] : loan.members) {
    training.ensemble().members().at(index)->resume(state,
                                                    under_prefix(join({index, "."}), file.tensors));
  }
  training.take_up_members(training.departures());
}

}  // namespace

std::string lend_members(Training& training, int workers) {
  if (training.progress().stage) return {};
  Ensemble& ensemble = training.ensemble();
  const auto& members = ensemble.members();
  std::vector<int> here(members.size());
  std::iota(here.begin(), here.end(), 0);
  std::erase_if(here, [&](int index) { return !members[index]->is_active(); });
  const std::size_t share = std::max<std::size_t>(here.size() / std::max(workers, 1), 1);
  std::erase_if(here, [&](int index) { return ensemble.loan_of(index) != 0; });
  if (here.size() < 2) return {};

  // Those that are furthest behind, so that the members end at about the same time.
  here = ranked_by(std::move(here),
                   [&](int index) { return static_cast<double>(members[index]->position().step); });
  here.resize(std::min(share, here.size() - 1));
  // Unique among all runs, as one run can take the place of another.
  static std::atomic<std::int64_t> loans = 0;
  Loan loan{++loans, {}};
  for (const int index : here) {
    loan.members.push_back({index, {}});
    ensemble.set_loan(index, loan.number);
  }
  return write_loan(training, std::move(loan));
}

std::string train_loan(Training& copy, std::string_view bytes, double seconds) {
  const ModelFile file = read_model_file(bytes);
  auto loan = read_json<Loan>(file.parts.at("training"));
  resume_loan(copy, loan, file);
  Ensemble& ensemble = copy.ensemble();
  for (int index = 0; index < std::ssize(ensemble.members()); ++index) {
    const bool is_borrowed = std::ranges::count(loan.members, index, &LentMember::index) > 0;
    ensemble.set_loan(index, is_borrowed ? 0 : loan.number);
  }
  copy.advance(std::numeric_limits<std::int64_t>::max(), seconds);
  return write_loan(copy, std::move(loan));
}

void take_back(Training& training, std::string_view bytes) {
  const ModelFile file = read_model_file(bytes);
  const auto loan = read_json<Loan>(file.parts.at("training"));
  Ensemble& ensemble = training.ensemble();
  if (ensemble.loan_of(loan.members.at(0).index) != loan.number) return;
  resume_loan(training, loan, file);
  for (const LentMember& member : loan.members) ensemble.set_loan(member.index, 0);
}

}  // namespace netling
