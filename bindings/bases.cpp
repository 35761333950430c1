// Pretrained bases, and the features that they give for pictures.

#include <cstdint>
#include <string>
#include <vector>

#include "boundary.h"
#include "data/pictures/feature_table.h"
#include "model/pretrained.h"
#include "model/recipe.h"
#include "objects.h"
#include "training/base_setup.h"

namespace netling::bindings {
namespace {

val describe_request(const BaseSettings* settings) {
  if (settings == nullptr) return val::undefined();
  Json request;
  request["settings"] = as_json(*settings);
  const PublishedBase* const published = find_published_base(settings->name.value_or(""));
  if (published != nullptr && published->sha256 == settings->sha256) {
    request["published"] = as_json(*published);
  }
  return to_js(request);
}

val base_of_recipe(const std::string& recipe, const val& data) {
  const StatedRecipe given(parse_recipe(recipe));
  if (given.recipe.base && !data.isUndefined()) check_base_use(data_at(data.as<int>()), given);
  return describe_request(given.recipe.base.get());
}

val base_of_model(const val& file) {
  return describe_request(stored_base_settings(FileBytes(file).view()).get());
}

val hold_base(int id, const val& file, const val& settings, int threads, bool is_checked) {
  return hold(id, open_base(FileBytes(file).view(), read_json<BaseSettings>(from_js(settings)),
                            context_with(threads).pool, is_checked));
}

val describe_base(int id) {
  const OpenBase& base = base_at(id);
  Json description;
  description["settings"] = as_json(base.settings);
  description["isVerified"] = base.is_verified;
  description["size"] = base.extractor->output().size();
  description["batchSize"] = base.extractor->batch_size();
  return to_js(description);
}

FeatureTable table_of(int id, const val& pictures) {
  return {data_at(pictures["data"].as<int>()), base_at(id).extractor,
          data_at(pictures["training"].as<int>()).frame()};
}

val missing_features(int id, const val& pictures) {
  const FeatureTable table = table_of(id, pictures);
  val result = val::object();
  result.set("rows", to_array(table.missing()));
  result.set("frame", to_js(frame_json(table.frame())));
  return result;
}

val framed_pictures(int id, const val& pictures, const val& rows) {
  return to_array(table_of(id, pictures).pictures(row_list(from_js(rows))));
}

val extract_picture_features(int id, const val& pixels, const val& frame) {
  return to_array(extract_features(*base_at(id).extractor,
                                   from_bytes<std::vector<std::uint8_t>>(pixels),
                                   frame_from(from_js(frame), code::bad_argument)));
}

val keep_features(int id, const val& pictures, const val& rows, const val& features) {
  table_of(id, pictures).keep(row_list(from_js(rows)), from_bytes<std::vector<float>>(features));
  return val::undefined();
}

val advance_features(int model, int data) {
  return val(model_at(model).encoder().features_of(data_at(data)).advance() < 1);
}

}  // namespace

EMSCRIPTEN_BINDINGS(bases) {
  expose<base_of_recipe>("baseOfRecipe");
  expose<base_of_model>("baseOfModel");
  expose<hold_base>("holdBase");
  expose<describe_base>("describeBase");
  expose<missing_features>("missingFeatures");
  expose<framed_pictures>("framedPictures");
  expose<extract_picture_features>("extractFeatures");
  expose<keep_features>("keepFeatures");
  expose<advance_features>("advanceFeatures");
}

}  // namespace netling::bindings
