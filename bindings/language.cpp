// Texts, and what a language model answers.

#include <memory>
#include <string>
#include <utility>

#include "boundary.h"
#include "data/language/pairs.h"
#include "model/generation.h"
#include "model/language_views.h"
#include "objects.h"
#include "training/time_limit.h"

namespace netling::bindings {

/// A generator with a model of its own, as a run's goes on changing.
struct Writer {
  Writer(const Model& source, const std::string& prompt, const GenerateOptions& options)
      : model(source.copy()), generator(model, prompt, options) {}

  Model model;
  Generator generator;
};

namespace {

val begin_text(int id, int model, const std::string& prompt, const val& options) {
  const Model& source = model_at(model);
  language_of(source);
  return hold(id,
              std::make_shared<Writer>(source, prompt, read_generate_options(from_js(options))));
}

val more_text(int id, double seconds) {
  Generator& generator = writer_at(id).generator;
  const TimeLimit limit(seconds);
  std::string piece = generator.next();
  while (!generator.is_done() && limit.share_used() < 1) piece += generator.next();
  return to_js(Json{{"piece", std::move(piece)}, {"more", !generator.is_done()}});
}

val next_character_of(int id, const std::string& prompt, const val& options) {
  const GenerateOptions read = read_generate_options(from_js(options));
  return to_js(as_json(next_character(model_at(id), prompt, {read.temperature, read.top_k})));
}

val attention_of(int id, const std::string& text) {
  const TextAttention attention = text_attention(model_at(id), text);
  val result = val::object();
  result.set("characters", to_js(Json(attention.characters)));
  result.set("layers", to_js(attention.layers));
  return result;
}

val embeddings_of(int id) {
  Model& model = model_at(id);
  const CharacterEmbeddings embeddings = character_embeddings(model);
  val result = val::object();
  result.set("characters", to_js(Json(language_of(model).alphabet.spellings())));
  result.set("width", embeddings.table.shape[1]);
  result.set("values", to_array(embeddings.table.values));
  result.set("map", to_array(embeddings.map));
  return result;
}

val pairs_of(int id) {
  const PairTable pairs = count_pairs(data_at(id));
  val result = val::object();
  result.set("alphabet", to_js(Json(pairs.alphabet)));
  result.set("counts", to_array(pairs.counts));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(language) {
  expose<begin_text>("beginText");
  expose<more_text>("moreText");
  expose<next_character_of>("nextCharacter");
  expose<attention_of>("attention");
  expose<embeddings_of>("embeddings");
  expose<pairs_of>("pairs");
}

}  // namespace netling::bindings
