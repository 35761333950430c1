#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "common/text.h"

namespace netling {

/// The stable codes of refusals. JavaScript errors carry the same strings as `code`.
namespace code {
inline constexpr const char* bad_data = "bad-data";              // unreadable, empty or unusable
inline constexpr const char* ambiguous_data = "ambiguous-data";  // a setting must decide
inline constexpr const char* bad_recipe = "bad-recipe";
inline constexpr const char* unknown_column = "unknown-column";
inline constexpr const char* bad_model = "bad-model";
inline constexpr const char* newer_version = "newer-version";
inline constexpr const char* bad_argument = "bad-argument";
inline constexpr const char* over_limit = "over-limit";
inline constexpr const char* diverged = "diverged";
}  // namespace code

/// A refusal. Its message is complete: it says where, what arrived, what was expected and what to
/// do. A program finds the first and the last of those in `path()` and `remedy()`.
class Error : public std::runtime_error {
 public:
  Error(const char* code, const std::string& message, std::string path = {},
        std::string remedy = {})
      : std::runtime_error(message),
        code_(code),
        path_(std::move(path)),
        remedy_(std::move(remedy)) {}

  [[nodiscard]] const char* code() const noexcept { return code_; }
  /// The setting to change, or nothing: a place in the recipe such as `layers[2].units`, `recipe`
  /// for all of it, or an option such as `options.separator`.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  /// What to do, or nothing. It is how the message ends.
  [[nodiscard]] const std::string& remedy() const noexcept { return remedy_; }

 private:
  const char* code_;
  std::string path_;
  std::string remedy_;
};

/// Throws an Error whose message is `problem remedy`. A `path` names the setting that would help.
[[noreturn]] void refuse(const char* code, TextParts problem, TextParts remedy = {},
                         TextParts path = {});

/// Throws an Error about a setting that is at fault. Its message is `path: problem remedy`.
[[noreturn]] void refuse_at(const char* code, TextParts path, TextParts problem,
                            TextParts remedy = {});

}  // namespace netling
