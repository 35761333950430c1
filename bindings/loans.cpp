// Lending the members of an ensemble to other workers.

#include "training/loans.h"

#include "boundary.h"
#include "objects.h"

namespace netling::bindings {
namespace {

val lend(int id, int workers) { return to_bytes(lend_members(run_at(id).training(), workers)); }

val train_lent(int id, const val& loan, double seconds) {
  return to_bytes(train_loan(run_at(id).training(), FileBytes(loan).view(), seconds));
}

val take_lent(int id, const val& loan) {
  take_back(run_at(id).training(), FileBytes(loan).view());
  return val::undefined();
}

val recall(int id) {
  run_at(id).training().ensemble().recall();
  return val::undefined();
}

}  // namespace

EMSCRIPTEN_BINDINGS(loans) {
  expose<lend>("lend");
  expose<train_lent>("trainLoan");
  expose<take_lent>("takeBack");
  expose<recall>("recall");
}

}  // namespace netling::bindings
