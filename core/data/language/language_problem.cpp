#include "data/language/language_problem.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "data/encoding/state.h"
#include "data/json_fields.h"
#include "data/language/utf8.h"
#include "data/language/windows.h"
#include "data/problem/state.h"

namespace netling {
namespace {

void refuse_table_settings(const Json& settings) {
  const auto refuse_setting = [](std::string_view path) {
    refuse_at(code::bad_recipe, {path}, {"is not for the language task."}, {"Leave it out."});
  };
  for (const char* key : {"positive", "clipTarget"}) {
    if (field(settings, key) != nullptr) refuse_setting(key);
  }
  for (const char* key : {"columns", "derived"}) {
    if (!field(settings, key)->empty()) refuse_setting(key);
  }
  const Json& split = *field(settings, "split");
  for (const char* key : {"group", "time"}) {
    const Json* given = field(split, key);
    if (given != nullptr && *given != false) refuse_setting(join({"split.", key}));
  }
  if (number_at(split, "test") > 0) refuse_setting("split.test");
}

/// One line for each cell of the column that is the target, or of a table's only column.
std::shared_ptr<const Corpus> corpus_of_column(Problem::State& state, const Json* target) {
  const Table& table = state.table();
  if (state.data.kind() != Dataset::Kind::table) {
    refuse_at(code::bad_recipe, {"task"}, {"language needs a text, and this data is numbers."},
              {"Load a text file, or choose another task."});
  }
  if (target != nullptr ? !target->is_string() : table.columns.size() > 1) {
    refuse_at(code::bad_recipe, {"target"},
              {"language learns from one text, and this data was read as a table of ",
               counted(table.columns.size(), "column"), "."},
              {"Name the one column to learn from, or load the file with kind \"text\"."});
  }
  const Column& column =
      table.columns[target != nullptr ? state.finder.require(text_of(*target), "target") : 0];
  put_text(state.settings, "target", column.name);
  std::string lines;
  for (Row row = 0; row < table.rows; ++row) {
    std::string cell = column.written(row);
    if (is_missing(cell, column.convention.missing)) continue;
    std::ranges::replace_if(cell, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
    (lines += cell) += '\n';
  }
  const auto corpus = std::make_shared<Corpus>(std::move(lines));
  corpus->is_list = true;
  return corpus;
}

std::shared_ptr<const Corpus> corpus_of(Problem::State& state, const Json& settings) {
  const Json* target = field(settings, "target");
  if (state.data.kind() != Dataset::Kind::text) return corpus_of_column(state, target);
  if (target != nullptr || text_at(settings, "task", "language") != "language") {
    refuse_at(code::bad_recipe, {target != nullptr ? "target" : "task"},
              {"the data was read as a text, so it has no column to predict."},
              {"Leave this out to train a language model, or load the file with kind \"table\"."});
  }
  return state.data.corpus();
}

/// Room for every item but the longest hundredth, which are then cut into pieces.
int context_for_items(std::string_view lines) {
  constexpr std::size_t usual = 64;
  constexpr std::size_t most = 256;
  std::vector<std::size_t> by_length(most + 1);
  std::size_t items = 0;
  for (next_line(lines); !lines.empty(); ++items) {
    ++by_length[std::min(count_characters(next_line(lines)) + 1, most)];
  }
  std::size_t context = most;
  for (std::size_t cut = 0; context > 1; --context) {
    cut += by_length[context];
    if (cut > (context > usual ? items / 100 : 0)) break;
  }
  return static_cast<int>(context);
}

/// A short text has too few long phrases to learn from, and gives more windows if they are short.
int context_for_running_text(std::size_t characters, bool is_best) {
  if (characters < 20'000) return characters < 2'000 ? 16 : 32;
  return is_best && characters >= 200'000 ? 128 : 64;
}

/// A line end if the text has lines, or else the commonest character, which is mostly a space.
char32_t start_of(const Corpus& corpus, bool is_list) {
  const auto lines = std::ranges::find(corpus.counts, U'\n', &CharacterCount::character);
  if (is_list || (lines != corpus.counts.end() && lines->count >= 5)) return U'\n';
  return std::ranges::max(corpus.counts, {}, &CharacterCount::count).character;
}

void note_alphabet(const Corpus& corpus, const Alphabet& alphabet, Notes& notes) {
  if (std::ssize(corpus.counts) <= alphabet.size()) return;
  add_note(notes, {"The text has ", corpus.counts.size(), " different characters. All but the ",
                   alphabet.size() - 1, " commonest are read as \ufffd."});
}

/// The text without the characters that an alphabet has no number for.
std::shared_ptr<const Corpus> within_alphabet(std::shared_ptr<const Corpus> corpus,
                                              const Alphabet& alphabet, Notes& notes) {
  const Mentions unknown = unknown_characters(*corpus, alphabet);
  if (unknown.count() == 0) return corpus;
  const std::string_view text = corpus->text;
  std::string known;
  std::size_t left_out = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if (alphabet.index(take_character(text, at)) == Alphabet::absent) {
      ++left_out;
    } else {
      known += text.substr(start, at - start);
    }
  }
  if (10 * left_out > corpus->characters) {
    refuse(code::bad_data,
           {"Over a tenth of the text is characters that the model lacks: ", unknown.text(), "."},
           {"Train afresh, on both texts together."});
  }
  unknown.note(notes,
               join({"Left out ", counted(left_out, "character"), " that the model lacks: "}),
               ". To learn those, train afresh.");
  return std::make_shared<Corpus>(std::move(known));
}

std::vector<Row> rows_from(Row first, Row end) {
  std::vector<Row> rows(end - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

}  // namespace

std::shared_ptr<const Problem::State> pose_language(const Dataset& data, const Json& settings,
                                                    const Json& recipe, const Language* earlier) {
  const auto state = std::make_shared<Problem::State>(data);
  state->notes = data.notes();
  state->target.task = Task::language;
  std::shared_ptr<const Corpus> corpus = corpus_of(*state, settings);
  if (earlier != nullptr) corpus = within_alphabet(corpus, earlier->alphabet, state->notes);
  refuse_table_settings(settings);

  Json shares = *field(settings, "split");
  const double share = number_at(shares, "validation", 0.1);
  const auto seed =
      static_cast<std::uint64_t>(number_at(shares, "seed", number_at(recipe, "seed")));
  const bool is_list = flag_at(settings, "list", corpus->is_list);
  TextSplit split =
      is_list ? split_list(corpus->text, share, seed) : split_running_text(corpus, share);
  if (split.corpus->counts.size() < 2) {
    refuse(code::bad_data,
           {"The text has fewer than two different characters, so there is nothing to learn."},
           {"Give a longer text."});
  }

  Language language{.alphabet = Alphabet::of(split.corpus->counts), .is_list = is_list};
  language.start = language.alphabet.index(start_of(*split.corpus, is_list));
  language.context = static_cast<int>(number_at(settings, "context"));
  if (language.context == 0) {
    const bool is_best = text_at(recipe, "effort") == "best";
    language.context = is_list ? context_for_items(split.corpus->text)
                               : context_for_running_text(corpus->characters, is_best);
  }
  if (earlier != nullptr) language = *earlier;
  note_alphabet(*split.corpus, language.alphabet, state->notes);

  put_text(state->settings, "task", "language");
  put_number(state->settings, "context", language.context);
  put_flag(state->settings, "list", is_list);
  shares["validation"] = share;
  shares["test"] = 0;
  put(state->settings, "split", std::move(shares));

  state->windows = std::make_shared<Windows>(std::move(split), std::move(language));
  state->split.train = rows_from(0, state->windows->train_count());
  state->split.validation = rows_from(state->windows->train_count(), state->windows->count());
  return state;
}

Encoder Encoder::of_language(Language language) {
  const auto state = std::make_shared<State>();
  state->task = Task::language;
  state->shape = Shape::sequence(language.context, 1);
  state->language = std::make_shared<Language>(std::move(language));
  return Encoder(state);
}

Encoded encode_windows(std::shared_ptr<const Windows> windows, const Encoder& encoder) {
  const Language& own = windows->language();
  const Language* const wanted = encoder.language();
  if (wanted == nullptr || wanted->context != own.context || wanted->is_list != own.is_list) {
    refuse(code::bad_data, {"The model was trained on another kind of data than this text."},
           {"Use the same data and the same context, or start a new run."});
  }
  if (wanted->alphabet.characters() != own.alphabet.characters()) {
    windows = std::make_shared<Windows>(windows->split(), *wanted);
  }
  Encoded encoded;
  encoded.shape = encoder.shape();
  encoded.count = windows->count();
  encoded.windows = std::move(windows);
  return encoded;
}

}  // namespace netling
