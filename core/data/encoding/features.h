#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/encoding/distribution.h"
#include "data/encoding/scaling.h"
#include "data/inputs.h"
#include "data/table.h"

namespace netling {

class CategoryFinder;
class Vocabulary;
struct CharacterSet;
struct Tokens;

/// One column as a network reads it, fitted on the training rows.
struct Feature {
  static constexpr int no_slot = -1;

  std::string name;
  ColumnType type = ColumnType::number;
  Convention convention;     ///< The training file's.
  double missing_share = 0;  ///< Of the training rows.

  // A number or a date gives, in this order: its scaled value, a sine and a cosine for each
  // period, and 1 or 0 for whether it is missing.
  Scaling scaling;
  double fill = 0;              ///< Stands in for a missing value.
  bool direct = true;           ///< False when it only feeds derived inputs.
  std::vector<double> periods;  ///< In days.
  bool flags_missing = false;
  std::optional<Distribution> distribution;  ///< Only for a network that may embed it.

  // A category sets the input at its slot to 1; with no_slot all stay 0.
  std::vector<std::string> categories;
  std::vector<int> slots;
  int other_slot = no_slot;  ///< For a value that is not among the categories.
  int missing_slot = no_slot;
  int commonest = 0;       ///< An index into `categories`.
  double other_share = 0;  ///< Of the training rows.

  // A text gives a bag of its terms and, as a number does, the logarithm of one more than their
  // count. An embedded category gives a bag of its one index, and has slots only for the others.
  std::shared_ptr<const Vocabulary> vocabulary;
  std::shared_ptr<const BagList> category_bags;
  std::shared_ptr<const CategoryFinder> finder;  ///< Of embedded categories: it is slow to make.
  BagEmbedding embedding;
  double bag_length = 1;  ///< The mean, of the training rows.

  /// If set, the text is the one sequence that the network reads, and gives no other inputs.
  std::shared_ptr<const CharacterSet> characters;

  /// At least this many training rows have each of its categories or terms. 0 when not known.
  std::uint32_t fewest_rows = 0;

  [[nodiscard]] bool is_numeric() const {
    return type == ColumnType::number || type == ColumnType::date;
  }
  [[nodiscard]] bool has_bags() const { return vocabulary || category_bags; }
  /// How many inputs it gives, beside a bag.
  [[nodiscard]] int width() const;
  void add_input_names(std::vector<std::string>& names) const;
};

/// `day`, `week` or `year`, for one of a date's periods.
const char* cycle_name(double period);

/// An input worked out from the scaled values of number columns.
struct Derived {
  enum class Type : std::uint8_t { square, product, sine };

  Type type = Type::square;
  int first = 0;  ///< Indexes of features; the same but for a product.
  int second = 0;
  double frequency = 1;  ///< sin(frequency · value)
};

const char* derived_name(Derived::Type type);
Derived::Type derived_named(std::string_view name);

/// One feature's values in some data: numbers (NaN where missing), or codes as match_categories()
/// gives them.
struct FeatureValues {
  std::span<const double> borrowed{};  ///< A table's own numbers, where they serve as they are.
  std::vector<double> owned{};
  std::vector<std::int32_t> codes{};
  /// If set, a bag for each code. A text has codes and numbers.
  std::shared_ptr<const BagList> bags{};
  /// For a text that is read by its characters, in place of all those.
  std::shared_ptr<const Tokens> tokens{};
  /// For each example, which of the values it has. Without any, example i has value i.
  std::span<const Row> picks{};

  [[nodiscard]] std::span<const double> numbers() const { return owned.empty() ? borrowed : owned; }
};

struct Encoded;

/// Sets the `values` of `encoded.count` examples, the derived inputs last, and their `bags`. Where
/// one-hot inputs would take much memory, they are packed.
void encode_features(std::span<const Feature> features, std::span<const Derived> derived,
                     std::span<const FeatureValues> values, Encoded& encoded);

/// The inputs of example 0 alone, without its bags. `widths` are those of the features.
void encode_one(std::span<const Feature> features, std::span<const int> widths,
                std::span<const Derived> derived, std::span<const FeatureValues> values,
                float* inputs);

/// The number of inputs in all, refused past the limit.
int input_width(std::span<const Feature> features, std::span<const Derived> derived);

}  // namespace netling
