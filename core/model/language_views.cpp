#include "model/language_views.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "common/ranking.h"
#include "network/attention_weights.h"

namespace netling {
namespace {

/// Rows of `width` numbers whose mean has been taken away.
class CentredRows {
 public:
  CentredRows(std::vector<float> values, std::size_t width)
      : values_(std::move(values)), width_(width), places_(values_.size() / width) {
    for (std::size_t column = 0; column < width; ++column) {
      double sum = 0;
      for (std::size_t row = 0; row < places_.size(); ++row) sum += values_[row * width + column];
      const auto mean = static_cast<float>(sum / static_cast<double>(places_.size()));
      for (std::size_t row = 0; row < places_.size(); ++row) values_[row * width + column] -= mean;
    }
  }

  /// Each row's place along the direction in which they spread most, by power iteration. That
  /// direction is then taken out of them.
  std::vector<double> take_component() {
    const auto rounds = std::clamp<std::size_t>(20'000'000 / values_.size(), 20, 500);
    Random random(0);
    std::vector<double> direction(width_);
    for (double& place : places_) place = random.uniform(-1, 1);
    for (std::size_t round = 0; round < rounds; ++round) improve(direction);
    for (std::size_t at = 0; at < values_.size(); ++at) {
      values_[at] -= static_cast<float>(places_[at / width_] * direction[at % width_]);
    }
    // The sign is free. Places that rise along the alphabet keep it as training moves them.
    double rise = 0;
    for (std::size_t row = 0; row < places_.size(); ++row) {
      rise += static_cast<double>(row) * places_[row];
    }
    for (double& place : places_) place *= rise < 0 ? -1 : 1;
    return places_;
  }

 private:
  void improve(std::vector<double>& direction) {
    std::ranges::fill(direction, 0);
    const float* value = values_.data();
    for (const double place : places_) {
      for (double& part : direction) part += place * *value++;
    }
    const double length =
        std::sqrt(std::inner_product(direction.begin(), direction.end(), direction.begin(), 0.0));
    for (double& part : direction) part = length > 0 ? part / length : 0;
    value = values_.data();
    for (double& place : places_) {
      place = std::inner_product(direction.begin(), direction.end(), value, 0.0);
      value += width_;
    }
  }

  std::vector<float> values_;
  std::size_t width_;
  std::vector<double> places_;
};

}  // namespace

std::vector<NextCharacter> next_character(Model& model, std::string_view prompt,
                                          const Sampling& sampling) {
  const Language& language = language_of(model);
  Stepper stepper(model.network());
  const std::span<const float> outputs = stepper.feed(read_prompt(language, prompt));
  std::vector<float> probabilities(outputs.begin(), outputs.end());
  sampling.apply(probabilities);
  std::vector<NextCharacter> all;
  all.reserve(probabilities.size());
  for (int index = 0; index < language.alphabet.size(); ++index) {
    all.push_back({language.alphabet.spell(index), probabilities[index]});
  }
  return ranked_by(std::move(all), [](const NextCharacter& one) { return -one.probability; });
}

TextAttention text_attention(Model& model, std::string_view text) {
  const Language& language = language_of(model);
  std::vector<float> indices = read_prompt(language, text);
  TextAttention attention;
  for (const float index : indices) {
    attention.characters.push_back(language.alphabet.spell(static_cast<int>(index)));
  }
  const auto length = static_cast<std::int32_t>(indices.size());
  indices.resize(language.context);
  Examples examples{.shape = model.encoder().shape(), .count = 1, .values = indices};
  examples.lengths = {&length, 1};
  attention.layers = attention_weights(model.network(), examples, 0);
  return attention;
}

CharacterEmbeddings character_embeddings(Model& model) {
  language_of(model);
  // Only an embedding can read characters, so it has the first of the parameters.
  CharacterEmbeddings embeddings{std::move(model.network().tensors().front()), {}};
  CentredRows rows(embeddings.table.values, embeddings.table.shape[1]);
  const std::vector<double> across = rows.take_component();
  const std::vector<double> down = rows.take_component();
  for (std::size_t row = 0; row < across.size(); ++row) {
    embeddings.map.push_back(static_cast<float>(across[row]));
    embeddings.map.push_back(static_cast<float>(down[row]));
  }
  return embeddings;
}

}  // namespace netling
