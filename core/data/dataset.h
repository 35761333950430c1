#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "data/examples.h"
#include "data/pictures/frame.h"
#include "data/read_options.h"

namespace netling {

struct DerivedPictures;
struct Corpus;
struct KeptFeatures;
struct Table;

/// Rows of any kind. It never changes, and copies share one store.
class Dataset {
 public:
  enum class Kind : std::uint8_t { table, images, encoded, text };
  /// Which function made it. Pictures say what white is, and encoded rows that they are ready.
  enum class Origin : std::uint8_t { file, pictures, encoded };
  struct Store;

  explicit Dataset(std::shared_ptr<const Store> store) : store_(std::move(store)) {}

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] Origin origin() const;
  [[nodiscard]] std::size_t rows() const;
  /// A table's columns. For the other kinds it holds the answers, or no columns without them.
  [[nodiscard]] const Table& table() const;
  /// The numbers of images and encoded rows as they were given, without their answers.
  [[nodiscard]] Examples inputs() const;
  /// The shape of images, and how pictures were brought to it.
  [[nodiscard]] Frame frame() const;
  /// Null, except for what from_pictures made.
  [[nodiscard]] DerivedPictures* derived_pictures() const;
  /// A text's characters. Null for the other kinds.
  [[nodiscard]] const std::shared_ptr<const Corpus>& corpus() const;
  /// The name of each picture's file, if they were given.
  [[nodiscard]] const std::vector<std::string>& files() const;
  /// For FeatureTable alone.
  [[nodiscard]] std::shared_ptr<KeptFeatures>& kept_features() const;
  /// Whether it was read from an IDX or npy file, whose columns are known by their places.
  [[nodiscard]] bool is_array() const;
  /// What reading dropped, changed or assumed.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// The same rows, with notes from an earlier stage of reading before its own.
  [[nodiscard]] Dataset with_notes(std::vector<std::string> notes) const;
  /// What a report calls it, such as its file's name. It may be empty.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Dataset with_name(std::string name) const;

 private:
  std::shared_ptr<const Store> store_;
  std::vector<std::string> earlier_notes_;
  std::string name_;
};

/// Reads `ReadOptions` of bindings/types, refusing unknown keys and values.
ReadOptions read_options(const Json& options);

/// True for well-formed UTF-8.
bool is_utf8(std::string_view bytes);

/// Reads UTF-8 text: separated or space-aligned values, JSON rows (objects or arrays) or JSON
/// Lines. The text is not needed afterwards.
Dataset read_table(std::string_view text, const ReadOptions& options = {});

/// Takes UTF-8 as a text for a language model: running text, or a list with one item a line.
Dataset read_text(std::string text);

/// Either of those two, as `options.kind` says or else as the text looks.
Dataset read_table_or_text(std::string text, const ReadOptions& options = {});

/// True when a file starts as IDX or npy does. Its first eight bytes are enough.
bool is_array_file(std::string_view bytes);

/// npy files of text, as scikit-learn's `feature_names` and `target_names`. Either may be empty.
struct ArrayNames {
  std::string_view columns{};
  std::string_view classes{};
};

/// Reads an IDX or npy file with one example along its first axis. `labels` is another such file
/// or text with one label a line, and is empty when only predicting.
Dataset read_arrays(std::string_view examples, std::string_view labels = {},
                    const ArrayNames& names = {});

/// Images as bytes, [image][height][width][channels], with one label each or none, and
/// likewise the names of their files. PictureCollector takes pictures of different sizes.
Dataset from_pictures(std::vector<std::uint8_t> pixels, std::span<const int> shape,
                      std::span<const std::string> labels = {}, std::vector<std::string> files = {},
                      Fit fit = Fit::crop);

/// Rows that are already encoded. `shape` is one row's: {784} or {28, 28, 1}. The answers are
/// class numbers or values (one or several a row), or neither. Rows of {steps, features} may end
/// early: at their `lengths`, or where the rest of them is NaN.
Dataset from_encoded(std::vector<float> x, std::span<const int> shape,
                     std::span<const std::int32_t> classes = {}, std::span<const float> values = {},
                     std::span<const std::int32_t> lengths = {});

/// A table of number columns. `numbers` are [row][column].
Dataset from_numbers(std::span<const std::string> names, std::span<const double> numbers);

/// `kind`, `rows`, `columns`, `shape`, `classes` and `notes`, as `Data` in bindings/types. This
/// is also what `netling inspect --json` prints.
Json describe(const Dataset& data);

/// Rows as a list of `RowObject`. For images and encoded rows they hold only the answers, and a
/// class is under `label`.
Json row_objects(const Dataset& data, std::span<const Row> rows);

/// Images as bytes, [row][height][width][channels]. Other numbers, and noughts and ones, are
/// stretched over 0 to 255. With `sizes`, pictures are scaled to that shape.
std::vector<std::uint8_t> picture_bytes(const Dataset& data, std::span<const Row> rows,
                                        std::span<const int> sizes = {});

}  // namespace netling
