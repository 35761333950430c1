#include "training/base_setup.h"

#include <utility>

#include "common/error.h"
#include "data/pictures/feature_table.h"
#include "model/pretrained.h"

namespace netling {

void check_base_use(const Dataset& data, const StatedRecipe& given) {
  if (!is_picture(data.inputs().shape)) {
    refuse_at(code::bad_recipe, {"base"},
              {"is for grey or colour pictures, and this data has none."}, {"Leave it out."});
  }
  if (given.checked.value("augmentation", Json(false)) != false) {
    refuse_at(code::bad_recipe, {"augmentation"}, {"a base looks at each picture only once."},
              {"Leave it out, or set base to \"none\"."});
  }
  if (given.checked.contains("pictureSize")) {
    refuse_at(code::bad_recipe, {"pictureSize"}, {"a base reads pictures at its own size."},
              {"Leave it out, or set base to \"none\"."});
  }
}

bool spares_validation_rows(const Dataset& data, const StatedRecipe& given) {
  // Up to here, holding 15% out costs up to a point of accuracy, and the few mistakes among them
  // say little about a temperature.
  constexpr std::size_t fewest_validated_pictures = 500;
  const StatedSettings& stated = given.stated;
  return data.rows() < fewest_validated_pictures && given.recipe.base->unfreeze == 0 &&
         !stated.layers && !stated.optimizer && !stated.early_stopping && !stated.members &&
         !stated.temperature;
}

Encoder fit_base(const Encoder& plain, const Dataset& data, std::span<const Row> train,
                 const Recipe& recipe, const RunOptions& options) {
  const std::string key = recipe.base->key();
  if (options.encoder) {
    const FittedBase* const earlier = options.encoder->base();
    if (earlier != nullptr && earlier->extractor->key() == key) return *options.encoder;
    refuse_at(code::bad_recipe, {"base"}, {"differs from that of the training so far."},
              {"Leave it out to go on, or start a new run."});
  }
  FittedBase base = outline_base(*recipe.base);
  if (options.only_plans) return plain.with_base(std::move(base));

  base.extractor = FeatureTable::find_extractor(data, key);
  if (!base.extractor) {
    refuse_at(code::bad_recipe, {"base"}, {"has not been loaded for this data."},
              {"Call prepare_base first."});
  }
  if (recipe.base->unfreeze == 0) {
    base.standardize(*FeatureTable(data, base.extractor, data.frame()).complete(), train);
  }
  return plain.with_base(std::move(base));
}

std::string base_note(const FittedBase& base) {
  const Json& about = base.description;
  return join(
      {"The layers read ", about["features"].get<int>(), " features from the pretrained base ",
       about["name"].get<std::string>(),
       base.features.first_blocks ? ", whose last blocks learn too." : ", which stays frozen."});
}

}  // namespace netling
