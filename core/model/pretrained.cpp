#include "model/pretrained.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "bases/base.h"
#include "bases/frozen_base.h"
#include "common/error.h"
#include "common/sha256.h"
#include "layers/builder.h"
#include "model/base_file.h"
#include "model/recipe.h"
#include "model/safetensors.h"

namespace netling {
namespace {

/// Unfrozen blocks learn at this share of the rate, so that they keep what they know.
constexpr float unfrozen_rate = 0.05F;
/// In a model file, the pretrained weights of the blocks that its networks have gone on to change.
constexpr const char* pretrained_prefix = "pretrained.";

/// Which network resolved settings name, and where its frozen blocks end.
struct BaseCut {
  explicit BaseCut(const BaseSettings& settings)
      : key(settings.key()),
        type(*find_base_type(settings.name.value_or(""))),
        side(find_published_base(type.name)->side),
        // The pooling that follows the last block is unfrozen with it.
        end(settings.unfreeze == 0 ? type.blocks : type.blocks - 1 - settings.unfreeze) {}

  [[nodiscard]] Shape shape(int block) const { return base_shape(type, side, block); }
  [[nodiscard]] Graph graph(Blocks blocks) const {
    Graph made;
    const Value input = made.add_input(Layout::compact(shape(blocks.first)));
    append_base(made, input, type, side, blocks, true);
    made.place_parameters();
    return made;
  }

  std::string key;
  const BaseType& type;
  int side;
  int end;
};

class PretrainedBase final : public FeatureExtractor {
 public:
  PretrainedBase(BaseCut cut, std::vector<Tensor> tensors, std::shared_ptr<ThreadPool> pool)
      : cut_(std::move(cut)),
        base_{&cut_.type, cut_.side, std::move(tensors)},
        pool_(pool ? std::move(pool) : std::make_shared<ThreadPool>(1)),
        frozen_(base_, cut_.end, *pool_) {}

  [[nodiscard]] std::string key() const override { return cut_.key; }
  [[nodiscard]] Shape input() const override { return Shape::image(cut_.side, cut_.side, 3); }
  [[nodiscard]] Shape output() const override { return frozen_.output(); }
  [[nodiscard]] int batch_size() const override { return pool_->threads(); }
  [[nodiscard]] const std::vector<Tensor>& tensors() const override { return base_.tensors; }

  void run(std::span<const std::uint8_t> pictures, std::span<float> features) const override {
    std::vector<Row> rows(pictures.size() / input().size());
    std::iota(rows.begin(), rows.end(), Row{0});
    const std::vector<float> factors(rows.size(), 1.0F / 255);
    const std::scoped_lock lock(mutex_);
    frozen_.run({.shape = input(), .count = rows.size(), .bytes = pictures, .factors = factors},
                rows, features);
  }

 private:
  BaseCut cut_;
  Base base_;
  std::shared_ptr<ThreadPool> pool_;
  mutable std::mutex mutex_;
  mutable FrozenBase frozen_;
};

const Tensor* find_tensor(std::span<const Tensor> tensors, std::string_view name) {
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  return found == tensors.end() ? nullptr : &*found;
}

/// Refuses one that is missing, misshapen or not finite.
const Tensor& base_tensor(std::span<const Tensor> tensors, const std::string& name,
                          const std::vector<int>& shape) {
  const Tensor* const tensor = find_tensor(tensors, name);
  if (tensor == nullptr || tensor->shape != shape || !all_finite(tensor->values)) {
    refuse(code::bad_model, {"The tensor ", name, " is missing, or is not what the base needs."});
  }
  return *tensor;
}

/// The whole base as it was published, from a model file with these settings.
std::vector<Tensor> stored_base_tensors(const BaseSettings& settings, const ModelFile& file) {
  const BaseCut cut(settings);
  std::vector<Tensor> tensors;
  const auto take = [&](Blocks blocks, std::string_view prefix) {
    for (const Parameter& parameter : cut.graph(blocks).parameters) {
      tensors.push_back(base_tensor(file.tensors, join({prefix, parameter.name}), parameter.shape));
      tensors.back().name = parameter.name;
    }
  };
  if (find_tensor(file.tensors, cut.graph({0, 1}).parameters.front().name) == nullptr) {
    refuse(code::bad_model, {"This file was saved without its base, so it cannot predict alone."},
           {"Load that base, resume from the file, and save the model."});
  }
  take({0, cut.end}, "");
  if (cut.end < cut.type.blocks) take({cut.end, cut.type.blocks}, pretrained_prefix);
  return tensors;
}

bool is_model_file(std::string_view bytes) {
  try {
    return read_safetensors_metadata(bytes)["format"] == "netling";
  } catch (const Error&) {
    return false;  // read_base() has the better words for it
  }
}

/// `wanted` for weights that turned out to be these, or a refusal.
BaseSettings settle_base(BaseSettings wanted, const std::string& name,
                         const std::string& checksum) {
  if (wanted.name.value_or(name) != name) {
    refuse_at(code::bad_recipe, {"base.name"}, {"the file holds ", name, "."}, {"Leave it out."});
  }
  wanted.name = name;
  wanted.sha256 = checksum;
  wanted.file.reset();
  return *read_base_settings(as_json(wanted));  // which now knows how many blocks there are
}

void require_checksum(const BaseSettings& wanted, const std::string& found) {
  if (wanted.sha256.value_or(found) == found) return;
  refuse_at(code::bad_model, {"base.sha256"},
            {"the file is damaged, or is another: its checksum is ", found, "."},
            {"Copy or download it again."});
}

}  // namespace

std::shared_ptr<const BaseSettings> stored_base_settings(std::string_view bytes) {
  Json metadata = read_safetensors_metadata(bytes);
  std::shared_ptr<const BaseSettings> settings;
  read_parts([&] {
    const Json recipe = parse_json(metadata["recipe"].get<std::string>(), code::bad_model,
                                   "The model file is corrupt: its recipe");
    settings = read_recipe(check_recipe(recipe)).base;
    if (settings) static_cast<void>(settings->key());
  });
  return settings;
}

OpenBase open_base(std::string_view bytes, const BaseSettings& wanted,
                   std::shared_ptr<ThreadPool> pool, bool is_checked) {
  BaseSettings settings;
  std::vector<Tensor> tensors;
  const bool is_model = is_model_file(bytes);
  if (is_model) {
    const ModelFile file = read_model_file(bytes);
    const std::shared_ptr<const BaseSettings> stored = stored_base_settings(bytes);
    if (!stored) {
      refuse_at(code::bad_model, {"base"}, {"this is a Netling model without a base."},
                {"To go on training it, give it as the option from."});
    }
    const std::string checksum = stored->sha256.value_or("");
    require_checksum(wanted, checksum);
    settings = settle_base(wanted, stored->name.value_or(""), checksum);
    tensors = stored_base_tensors(*stored, file);
  } else {
    const std::string checksum = is_checked && wanted.sha256 ? *wanted.sha256 : sha256(bytes);
    require_checksum(wanted, checksum);
    settings = settle_base(wanted, recognise_base(bytes).name, checksum);
    tensors = read_base(bytes, BaseCut(settings).side).tensors;
  }
  return {settings,
          std::make_shared<PretrainedBase>(BaseCut(settings), std::move(tensors), std::move(pool)),
          !is_model};
}

FittedBase outline_base(const BaseSettings& settings) {
  const BaseCut cut(settings);
  FittedBase base{.picture = cut.shape(0), .features = cut.shape(cut.end)};
  base.least_radius = find_published_base(cut.type.name)->least_radius;
  double parameters = 0;
  double unfrozen = 0;
  for (const Parameter& parameter : cut.graph({0, cut.end}).parameters) {
    parameters += parameter.count();
  }
  if (cut.end < cut.type.blocks) {
    const Blocks blocks{cut.end, cut.type.blocks};
    const Graph graph = cut.graph(blocks);
    double cost = 0;
    for (const Node& node : graph.nodes) {
      for (const int one : node.parameters) {
        unfrozen += graph.parameters[one].count();
        cost += static_cast<double>(graph.parameters[one].count()) * node.layout.shape.pixels();
      }
    }
    const auto append = [cut, blocks](Graph& network, Value input) {
      network.groups.push_back({.rate = unfrozen_rate});
      const int group = static_cast<int>(network.groups.size()) - 1;
      return append_base(network, input, cut.type, cut.side, blocks, false, group);
    };
    base.features.first_blocks = std::make_shared<FirstBlocks>(FirstBlocks{append, cost});
  }
  base.description["name"] = cut.type.name;
  base.description["features"] = cut.type.features;
  base.description["parameters"] = as_json(parameters + unfrozen);
  base.description["unfrozen"] = as_json(unfrozen);
  base.description["blocks"] = cut.type.blocks - 2;
  return base;
}

void start_unfrozen_blocks(const FittedBase& base, Network& network) {
  for (const Parameter& parameter : network.graph().parameters) {
    if (const Tensor* const tensor = find_tensor(base.extractor->tensors(), parameter.name)) {
      parameter.write(tensor->values.data(), network.parameters().data());
    }
  }
}

void store_base(const FittedBase& base, bool weights, ModelFile& file) {
  for (const Tensor& tensor : weights ? base.extractor->tensors() : std::span<const Tensor>()) {
    const bool is_unfrozen = find_tensor(file.tensors, tensor.name) != nullptr;
    file.tensors.push_back(tensor);
    if (is_unfrozen) file.tensors.back().name.insert(0, pretrained_prefix);
  }
  if (base.mean.empty()) return;
  file.tensors.push_back({feature_mean_name, {base.features.shape.size()}, base.mean});
  file.tensors.push_back({feature_scale_name, {1}, {base.scale}});
}

Encoder restore_base(const Encoder& encoder, const BaseSettings& settings, const ModelFile& file,
                     std::shared_ptr<ThreadPool> pool, FeatureExtractor::Shared extractor) {
  FittedBase base = outline_base(settings);
  if (encoder.shape() != base.picture) {
    refuse(code::bad_model, {"The model file is corrupt: its encoder does not fit its base."});
  }
  base.extractor =
      extractor ? std::move(extractor)
                : std::make_shared<PretrainedBase>(
                      BaseCut(settings), stored_base_tensors(settings, file), std::move(pool));
  if (settings.unfreeze == 0) {
    base.mean = base_tensor(file.tensors, feature_mean_name, {base.features.shape.size()}).values;
    base.scale = base_tensor(file.tensors, feature_scale_name, {1}).values.front();
  }
  return encoder.with_base(std::move(base));
}

Graph frozen_graph(const BaseSettings& settings) {
  const BaseCut cut(settings);
  return cut.graph({0, cut.end});
}

}  // namespace netling
