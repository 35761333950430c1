#include "data/encoding/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/error.h"
#include "common/limits.h"
#include "data/encoder.h"
#include "data/encoding/bag_features.h"
#include "data/sequences/characters.h"

namespace netling {
namespace {

/// Some examples of the output, few enough to stay in the cache while each column is written.
struct ExampleBlock {
  std::size_t first;
  std::size_t end;
  std::size_t stride;
  float* inputs;  ///< Where the first example's next input goes.
};

std::size_t picked(const FeatureValues& values, std::size_t example) {
  return values.picks.empty() ? example : values.picks[example];
}

void write_numbers(const Feature& feature, const FeatureValues& values, ExampleBlock block) {
  if (!feature.direct) return;
  const double* numbers = values.numbers().data();
  for (std::size_t example = block.first; example < block.end; ++example) {
    float* input = block.inputs + (example - block.first) * block.stride;
    const double given = numbers[picked(values, example)];
    const double number = std::isnan(given) ? feature.fill : given;
    *input++ = feature.scaling.scaled(number);
    for (const double period : feature.periods) {
      // From float32, in which an exported graph gets the date, so that the two agree.
      const double angle = 2 * std::numbers::pi * std::fmod(finite_float(number), period) / period;
      *input++ = std::sin(static_cast<float>(angle));
      *input++ = std::cos(static_cast<float>(angle));
    }
    if (feature.flags_missing) *input = std::isnan(given) ? 1 : 0;
  }
}

void write_categories(const Feature& feature, const FeatureValues& values, ExampleBlock block,
                      bool packed) {
  for (std::size_t example = block.first; example < block.end; ++example) {
    const std::int32_t code = values.codes[picked(values, example)];
    const int slot = code >= 0                   ? feature.slots[code]
                     : code == Distinct::missing ? feature.missing_slot
                                                 : feature.other_slot;
    float* const inputs = block.inputs + (example - block.first) * block.stride;
    if (packed) {
      *inputs = static_cast<float>(slot);
    } else if (slot != Feature::no_slot) {
      inputs[slot] = 1;
    }
  }
}

void write_derived(const Derived& derived, std::span<const Feature> features,
                   std::span<const FeatureValues> values, ExampleBlock block) {
  for (std::size_t example = block.first; example < block.end; ++example) {
    const auto scaled = [&](int index) -> double {
      const double given = values[index].numbers()[picked(values[index], example)];
      return features[index].scaling.scaled(std::isnan(given) ? features[index].fill : given);
    };
    block.inputs[(example - block.first) * block.stride] =
        derived.type == Derived::Type::sine
            ? std::sin(finite_float(derived.frequency * scaled(derived.first)))
            : finite_float(scaled(derived.first) * scaled(derived.second));
  }
}

/// The `widths` of Examples, were each category one number.
std::vector<std::int32_t> packed_widths(std::span<const Feature> features, std::size_t derived) {
  std::vector<std::int32_t> widths;
  for (const Feature& feature : features) {
    const int width = feature.width();
    if (feature.type == ColumnType::category && width > 1) {
      widths.push_back(width);
    } else {
      widths.resize(widths.size() + width, 1);
    }
  }
  widths.resize(widths.size() + derived, 1);
  return widths;
}

}  // namespace

int Feature::width() const {
  if (type != ColumnType::category) {
    return direct ? 1 + 2 * static_cast<int>(periods.size()) + (flags_missing ? 1 : 0) : 0;
  }
  int last = std::max(other_slot, missing_slot);
  for (const int slot : slots) last = std::max(last, slot);
  return last + 1;
}

void Feature::add_input_names(std::vector<std::string>& names) const {
  if (type == ColumnType::category) {
    const std::size_t first = names.size();
    names.resize(first + width());
    // A category's own name wins where the missing or the others share its slot.
    if (missing_slot != no_slot) names[first + missing_slot] = join({name, " missing"});
    if (other_slot != no_slot) names[first + other_slot] = join({name, " other"});
    for (std::size_t at = 0; at < slots.size(); ++at) {
      if (slots[at] != no_slot) names[first + slots[at]] = join({name, "=", categories[at]});
    }
  } else if (direct) {
    names.push_back(type == ColumnType::text ? join({name, " length"}) : name);
    for (const double period : periods) {
      for (const char* wave : {" sin ", " cos "})
        names.push_back(join({name, wave, cycle_name(period)}));
    }
    if (flags_missing) names.push_back(join({name, " missing"}));
  }
}

const char* cycle_name(double period) {
  return period == 1 ? "day" : period == 7 ? "week" : "year";
}

const char* derived_name(Derived::Type type) {
  return type == Derived::Type::square ? "square"
         : type == Derived::Type::sine ? "sine"
                                       : "product";
}

Derived::Type derived_named(std::string_view name) {
  if (name.starts_with("square")) return Derived::Type::square;
  return name.starts_with("sine") ? Derived::Type::sine : Derived::Type::product;
}

int input_width(std::span<const Feature> features, std::span<const Derived> derived) {
  auto width = static_cast<double>(derived.size());
  for (const Feature& feature : features) width += feature.width();
  check_limit(width, limits::inputs, "encoded inputs a row");
  return static_cast<int>(width);
}

void encode_one(std::span<const Feature> features, std::span<const int> widths,
                std::span<const Derived> derived, std::span<const FeatureValues> values,
                float* inputs) {
  for (std::size_t index = 0; index < features.size(); ++index) {
    const ExampleBlock block{0, 1, 0, inputs};
    if (features[index].type == ColumnType::category) {
      std::fill_n(inputs, widths[index], 0.0F);
      write_categories(features[index], values[index], block, false);
    } else {
      write_numbers(features[index], values[index], block);
    }
    inputs += widths[index];
  }
  for (const Derived& one : derived) write_derived(one, features, values, {0, 1, 0, inputs++});
}

void encode_features(std::span<const Feature> features, std::span<const Derived> derived,
                     std::span<const FeatureValues> values, Encoded& encoded) {
  if (encoded.shape.is_sequence()) return encode_characters(values.front(), encoded);
  const std::size_t count = encoded.count;
  auto width = static_cast<std::size_t>(input_width(features, derived));
  encoded.widths = packed_widths(features, derived.size());
  // Unpacking slows each batch a little, so it is kept for where it saves this many floats.
  constexpr double worth_packing = 1 << 20;
  const bool packs =
      static_cast<double>(count) * static_cast<double>(width - encoded.widths.size()) >=
      worth_packing;
  if (packs) {
    width = encoded.widths.size();
  } else {
    encoded.widths.clear();
  }
  if (4.0 * static_cast<double>(count) * static_cast<double>(width) > limits::working_bytes) {
    refuse(code::over_limit,
           {"Encoded, ", counted(count, "row"), " of ", width, " inputs take more than ",
            limits::working_bytes >> 20, " MB, which is the limit."},
           {"Use fewer rows or columns."});
  }
  std::vector<int> widths;
  widths.reserve(features.size());
  for (const Feature& feature : features) widths.push_back(feature.width());

  constexpr std::size_t block_examples = 256;
  encoded.values.assign(count * width, 0);
  for (std::size_t first = 0; first < count; first += block_examples) {
    ExampleBlock block{first, std::min(first + block_examples, count), width,
                       encoded.values.data() + first * width};
    for (std::size_t index = 0; index < features.size(); ++index) {
      const bool is_category = features[index].type == ColumnType::category;
      const bool packed = packs && is_category && widths[index] > 1;
      if (is_category) {
        write_categories(features[index], values[index], block, packed);
      } else {
        write_numbers(features[index], values[index], block);
      }
      block.inputs += packed ? 1 : widths[index];
    }
    for (const Derived& one : derived) {
      write_derived(one, features, values, block);
      ++block.inputs;
    }
  }
  if (std::ranges::any_of(features, &Feature::has_bags)) {
    encode_bags(features, values, encoded);
  }
}

}  // namespace netling
