#include "model/generation.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <numeric>

#include "common/error.h"
#include "common/limits.h"
#include "data/json_fields.h"
#include "data/language/utf8.h"

namespace netling {
namespace {

constexpr std::int64_t usual_length = 500;
constexpr std::int64_t usual_items = 10;

std::string_view last_line(std::string_view text) {
  return text.substr(text.find_last_of("\r\n") + 1);  // npos + 1 is 0
}

void check_count(std::optional<std::int64_t> count, const char* name, std::int64_t least) {
  if (count.value_or(least) < least) {
    refuse_at(code::bad_argument, {"options.", name},
              {"must be at least ", least, ", but is ", count.value_or(0), "."});
  }
}

GenerateOptions checked(const GenerateOptions& options, const Language& language) {
  check_count(options.length, "length", 0);
  check_count(options.items, "items", 0);
  check_count(options.seed, "seed", 0);
  if (options.items && !language.is_list) {
    refuse_at(code::bad_argument, {"options.items"},
              {"is for a model of a list, and this one is of running text."}, {"Use length."});
  }
  if (std::max(options.length, options.items) > limits::generated_characters) {
    refuse_at(code::over_limit,
              {options.length > options.items ? "options.length" : "options.items"},
              {"is past the limit of ", limits::generated_characters, " for one call."},
              {"Generate less at a time."});
  }
  return options;
}

std::uint64_t seed_of(const GenerateOptions& options) {
  return options.seed.value_or(std::chrono::steady_clock::now().time_since_epoch().count());
}

void keep_likeliest(std::span<float> probabilities, std::int64_t count) {
  if (count >= std::ssize(probabilities)) return;
  std::vector<int> order(probabilities.size());
  std::iota(order.begin(), order.end(), 0);
  const auto cut = order.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(order, cut, {},
                           [&](int at) { return std::pair(-probabilities[at], at); });
  std::for_each(cut, order.end(), [&](int at) { probabilities[at] = 0; });
}

}  // namespace

void Sampling::apply(std::span<float> probabilities) const {
  if (std::isnan(temperature) || temperature < 0) {
    refuse_at(code::bad_argument, {"options.temperature"},
              {"must be at least 0, but is ", temperature, "."});
  }
  check_count(top_k, "topK", 1);
  if (!std::ranges::all_of(probabilities, [](float one) { return std::isfinite(one); })) {
    refuse(code::diverged, {"The network overflows on this text: its weights are too large."},
           {"Train again at a lower learning rate."});
  }
  keep_likeliest(probabilities, temperature == 0 ? 1 : top_k.value_or(limits::alphabet));
  if (temperature != 0 && temperature != 1) {
    // Beside the largest, so that a low temperature does not take them all to 0.
    const double largest = std::ranges::max(probabilities);
    for (float& one : probabilities) {
      if (one > 0) one = static_cast<float>(std::pow(one / largest, 1 / temperature));
    }
  }
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  for (float& one : probabilities) one = static_cast<float>(one / sum);
}

GenerateOptions read_generate_options(const Json& options) {
  static constexpr std::string_view schema = R"({"type": "object", "properties": {
    "length": {"type": "integer"}, "items": {"type": "integer"}, "temperature": {"type": "number"},
    "topK": {"type": "integer"}, "seed": {"type": "integer"}}})";
  const Json given = resolve_as(code::bad_argument, options, schema, "options");
  const auto whole = [&](const char* key) {
    const Json* value = field(given, key);
    return value != nullptr ? std::optional(value->get<std::int64_t>()) : std::nullopt;
  };
  return {whole("length"), whole("items"), number_at(given, "temperature", 1), whole("topK"),
          whole("seed")};
}

const Language& language_of(const Model& model) {
  const Language* const language = model.encoder().language();
  if (language == nullptr) {
    refuse(
        code::bad_argument,
        {"This needs a language model, and this one is for ", name_of(model.encoder().task()), "."},
        {"Train one on a text, with task \"language\"."});
  }
  return *language;
}

std::vector<float> read_prompt(const Language& language, std::string_view prompt) {
  if (!is_utf8(prompt)) refuse(code::bad_argument, {"The prompt is not well-formed Unicode."});
  if (language.is_list) prompt = last_line(prompt);
  std::vector<float> indices;
  for (std::size_t end = prompt.size(); end > 0 && std::ssize(indices) < language.context;) {
    std::size_t at = end = characters_before(prompt, end, 1);
    const char32_t character = take_character(prompt, at);
    const int index = character == U'\r' ? Alphabet::absent : language.alphabet.index(character);
    if (index != Alphabet::absent) indices.push_back(static_cast<float>(index));
  }
  if (indices.empty() || (language.is_list && std::ssize(indices) < language.context)) {
    indices.push_back(static_cast<float>(language.start));
  }
  std::ranges::reverse(indices);
  return indices;
}

Generator::Generator(Model& model, std::string_view prompt, const GenerateOptions& options)
    : language_(language_of(model)),
      stepper_(model.network()),
      sampling_{checked(options, language_).temperature, options.top_k},
      random_(seed_of(options)),
      characters_left_(
          options.length.value_or(language_.is_list ? limits::generated_characters : usual_length)),
      items_left_(options.items.value_or(
          options.length || !language_.is_list ? limits::generated_characters : usual_items)),
      prefix_(language_.is_list ? last_line(prompt) : ""),
      prompt_(read_prompt(language_, prompt)) {
  start_item();
}

void Generator::start_item() {
  prefix_written_ = 0;
  item_length_ = 0;
  recent_.clear();
  stepper_.reset();
  read(prompt_);
}

void Generator::read(std::span<const float> indices) {
  const auto context = static_cast<std::ptrdiff_t>(language_.context);
  if (std::ssize(recent_) >= 2 * context) recent_.erase(recent_.begin(), recent_.end() - context);
  recent_.insert(recent_.end(), indices.begin(), indices.end());
  if (stepper_.room() < std::ssize(indices)) {
    stepper_.reset();
    indices = std::span(recent_).last((context + 1) / 2);
  }
  const std::span<const float> outputs = stepper_.feed(indices);
  probabilities_.assign(outputs.begin(), outputs.end());
  // A list has no empty items.
  if (language_.is_list && prefix_.empty() && item_length_ == 0)
    probabilities_[language_.start] = 0;
  sampling_.apply(probabilities_);
}

int Generator::draw() {
  // At a low temperature a network may go round in circles, and never end its item.
  const std::int64_t longest_item = std::max(4 * language_.context, 256);
  if (language_.is_list && item_length_ == longest_item) return language_.start;
  double left = random_.uniform();
  int drawn = 0;
  for (int index = 0; index < std::ssize(probabilities_) && left >= 0; ++index) {
    if (probabilities_[index] > 0) drawn = index;
    left -= probabilities_[index];
  }
  return drawn;
}

std::string Generator::next() {
  if (is_done()) return {};
  --characters_left_;
  if (const std::size_t from = prefix_written_; from < prefix_.size()) {
    prefix_written_ = characters_after(prefix_, from, 1);
    return prefix_.substr(from, prefix_written_ - from);
  }
  const int index = draw();
  ++item_length_;
  if (language_.is_list && index == language_.start) {
    if (--items_left_ == 0) return {};
    start_item();
  } else if (!is_done()) {
    const auto step = static_cast<float>(index);
    read({&step, 1});
  }
  return language_.alphabet.spell(index);
}

std::string Model::generate(std::string_view prompt) { return generate(prompt, {}); }

std::string Model::generate(std::string_view prompt, const GenerateOptions& options) {
  std::string text;
  for (Generator generator(*this, prompt, options); !generator.is_done();) {
    const std::string character = generator.next();
    if (options.on_text && !character.empty()) options.on_text(character);
    text += character;
  }
  return text;
}

}  // namespace netling
