// Predicting one row at a time on the caller's thread, through memory that JavaScript shares.

#include <emscripten/emscripten.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "boundary.h"
#include "common/error.h"
#include "model/row_predictor.h"
#include "objects.h"

namespace netling::bindings {
namespace {

struct Local {
  explicit Local(Model& model)
      : predictor(model),
        answer(1 +
               2 * std::max(model.encoder().targets().size(), model.encoder().labels().size())) {}

  RowPredictor predictor;
  /// The class, then the values, and from the middle on the probabilities.
  std::vector<double> answer;
};

/// By slot. Finding one is part of every prediction, so these are not among the objects.
std::vector<std::unique_ptr<Local>> locals;

/// Gives a slot for a model that is held, or -1 if its rows must be read whole.
val begin_local(int model) {
  const Encoder& encoder = model_at(model).encoder();
  if (encoder.language() != nullptr) {
    refuse(code::bad_argument, {"A language model answers a prompt, and not rows."},
           {"Use generate."});
  }
  if (encoder.base() != nullptr) {
    refuse(code::bad_argument, {"A pretrained base would hold up this thread for each picture."},
           {"Use predict, which runs it in a worker."});
  }
  if (encoder.task() == Task::reconstruction || !RowEncoder::suits(encoder)) return val(-1);
  auto slot = std::ranges::find(locals, std::unique_ptr<Local>());
  if (slot == locals.end()) slot = locals.emplace(slot);
  *slot = std::make_unique<Local>(model_at(model));
  return val(static_cast<int>(slot - locals.begin()));
}

val end_local(int slot) {
  locals.at(slot).reset();
  return val::undefined();
}

val memory_of_local(int slot) {
  Local& local = *locals.at(slot);
  RowEncoder& row = local.predictor.row();
  std::vector<std::uint8_t> takes_number;
  for (std::size_t cell = 0; cell < row.cells().size(); ++cell) {
    takes_number.push_back(row.takes_number(cell) ? 1 : 0);
  }
  val result = val::object();
  result.set("cells", emscripten::typed_memory_view(row.cells().size(), row.cells().data()));
  result.set("answer", emscripten::typed_memory_view(local.answer.size(), local.answer.data()));
  result.set("takesNumber", to_array(takes_number));
  return result;
}

val read_local(int slot, int data) {
  locals.at(slot)->predictor.row().read(data_at(data));
  return val::undefined();
}

}  // namespace

/// Answers the row in a slot's cells, and returns whether it could. A call through Embind would
/// take longer than a small network does.
extern "C" EMSCRIPTEN_KEEPALIVE bool predict_local(int slot) {
  Local& local = *locals[slot];
  const Predictions* const own = local.predictor.predict();
  if (own == nullptr) return false;
  double* const answer = local.answer.data();
  if (!own->classes.empty()) answer[0] = own->classes[0];
  for (std::size_t at = 0; at < own->values.size(); ++at) answer[1 + at] = own->values[at];
  double* const probabilities = answer + 1 + own->width;
  for (std::size_t at = 0; at < own->probabilities.size(); ++at)
    probabilities[at] = own->probabilities[at];
  return true;
}

EMSCRIPTEN_BINDINGS(local) {
  expose<begin_local>("beginLocal");
  expose<end_local>("endLocal");
  expose<memory_of_local>("localMemory");
  expose<read_local>("readLocal");
}

}  // namespace netling::bindings
