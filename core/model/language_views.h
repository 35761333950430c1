#pragma once

// Looking into a language model. Each function refuses a model of another task.

#include <string>
#include <string_view>
#include <vector>

#include "common/fields.h"
#include "common/tensor.h"
#include "model/generation.h"

namespace netling {

struct NextCharacter {
  std::string character;
  double probability = 0;
  NETLING_FIELDS(character, probability)
};

/// The whole alphabet, likeliest first.
std::vector<NextCharacter> next_character(Model& model, std::string_view prompt,
                                          const Sampling& sampling = {});

struct TextAttention {
  std::vector<std::string> characters;  ///< Those that the network read, as read_prompt() says.
  std::vector<Tensor> layers;           ///< Each is named as its layer, and is [head][query][key].
};

TextAttention text_attention(Model& model, std::string_view text);

struct CharacterEmbeddings {
  Tensor table;            ///< [character][width]
  std::vector<float> map;  ///< [character][2]: its place on the first two principal components.
};

CharacterEmbeddings character_embeddings(Model& model);

}  // namespace netling
