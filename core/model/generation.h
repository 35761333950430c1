#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "common/random.h"
#include "data/language/alphabet.h"
#include "model/model.h"
#include "network/stepper.h"

namespace netling {

/// How the next character is drawn from the network's probabilities.
struct Sampling {
  /// Below 1 it favours the likely characters, and 0 always takes the likeliest.
  double temperature = 1;
  std::optional<std::int64_t> top_k{};  ///< Only this many of the likeliest may be drawn.

  /// Turns the network's probabilities into those of the draw.
  void apply(std::span<float> probabilities) const;
};

struct GenerateOptions {
  /// Writing ends after this many characters or, in a list, items. With neither, it ends after 500
  /// characters or 10 items.
  std::optional<std::int64_t> length{};
  std::optional<std::int64_t> items{};
  double temperature = 1;  ///< These two are as in Sampling.
  std::optional<std::int64_t> top_k{};
  std::optional<std::int64_t> seed{};  ///< Without one, each call writes something else.
  /// Called with each character as it is written. Throw from it to stop.
  std::function<void(std::string_view)> on_text{};
};

/// Reads `GenerateOptions` of bindings/types. Refuses unknown keys and values out of range.
GenerateOptions read_generate_options(const Json& options);

/// Writes text one character at a time: what follows the prompt or, for a list, items that each
/// start with it and have a "\n" between them. A character costs one step of the network, whose
/// keys and values are kept. When they fill the context, it starts again from the later half of it.
class Generator {
 public:
  /// The model must outlive it, and its weights must not change.
  Generator(Model& model, std::string_view prompt, const GenerateOptions& options);

  [[nodiscard]] bool is_done() const { return characters_left_ == 0 || items_left_ == 0; }
  /// The next character, or nothing at the end.
  std::string next();

 private:
  void start_item();
  void read(std::span<const float> indices);
  int draw();

  const Language& language_;
  Stepper stepper_;
  Sampling sampling_;
  Random random_;
  std::int64_t characters_left_;
  std::int64_t items_left_;

  std::string prefix_;                // of each item of a list
  std::size_t prefix_written_ = 0;    // in bytes
  std::int64_t item_length_ = 0;      // in drawn characters
  std::vector<float> prompt_;         // as the network reads it
  std::vector<float> recent_;         // what it has read, of which the last context is of use
  std::vector<float> probabilities_;  // of the next character
};

/// A model's language. Refuses a model of another task.
const Language& language_of(const Model& model);

/// The numbers of a prompt's last characters, as many as the context holds, and at least one.
/// Characters outside the alphabet are left out. For a list it reads a "\n" and the last line.
std::vector<float> read_prompt(const Language& language, std::string_view prompt);

}  // namespace netling
