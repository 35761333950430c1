// What an autoencoder answers.

#include "model/autoencoder.h"

#include <algorithm>
#include <string>
#include <vector>

#include "boundary.h"
#include "common/error.h"
#include "objects.h"
#include "training/training.h"

namespace netling::bindings {
namespace {

val reconstructions_to_js(const Reconstructions& rebuilt) {
  val result = val::object();
  result.set("errors", to_array(rebuilt.errors));
  result.set("codes", to_array(rebuilt.codes));
  result.set("cells", to_array(rebuilt.cells));
  result.set("oddest", to_array(rebuilt.oddest));
  return result;
}

val reconstruct_rows(int id, int data) {
  val result = reconstructions_to_js(reconstruct(model_at(id), data_at(data)));
  result.set("files", to_js(Json(data_at(data).files())));
  return result;
}

val decode_codes(int id, const val& codes) {
  Model& model = model_at(id);
  const std::size_t size = code_size(model);
  std::vector<float> numbers;
  for (const Json& one : from_js(codes)) {
    if (one.size() != size || !std::ranges::all_of(one, &Json::is_number)) {
      refuse(code::bad_argument, {"Each code of this model is ", size, " finite numbers."});
    }
    numbers.insert(numbers.end(), one.begin(), one.end());
  }
  return to_array(decode(model, numbers));
}

const Encoded& encoded_part(int id, const std::string& part) {
  return run_at(id).training().data().encoded_of(part_named(part));
}

val show_rows_of(int id, const std::string& part, const val& rows) {
  const ShownRows shown = show_rows(model_at(id), encoded_part(id, part), row_list(from_js(rows)));
  val result = reconstructions_to_js(shown.rebuilt);
  result.set("inputs", to_array(shown.inputs));
  result.set("noisy", to_array(shown.noisy));
  return result;
}

val codes_of_rows(int id, const std::string& part, const val& rows) {
  return to_array(codes_of(model_at(id), encoded_part(id, part),
                           emscripten::convertJSArrayToNumberVector<Row>(rows)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(autoencoder) {
  expose<reconstruct_rows>("reconstruct");
  expose<decode_codes>("decode");
  expose<show_rows_of>("showRows");
  expose<codes_of_rows>("codes");
}

}  // namespace netling::bindings
