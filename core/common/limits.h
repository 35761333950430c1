#pragma once

#include <cstdint>

/// Every limit on input. Each is checked before the memory is taken; docs/limits.md lists them.
namespace netling::limits {

inline constexpr std::int64_t file_bytes = std::int64_t{512} << 20;  // also after decompression
inline constexpr std::int64_t recipe_bytes = std::int64_t{16} << 20;
inline constexpr std::int64_t rows = 20'000'000;
inline constexpr std::int64_t columns = 20'000;
inline constexpr std::int64_t cells = 64'000'000;             // of a table: rows times columns
inline constexpr std::int64_t categories = 1'000;             // of the target
inline constexpr std::int64_t column_categories = 20'000;     // with an input of their own
inline constexpr std::int64_t embedded_categories = 100'000;  // of one column
inline constexpr std::int64_t embedding_width = 256;
inline constexpr std::int64_t terms = 500'000;            // in a text column's vocabulary
inline constexpr std::int64_t text_characters = 100'000;  // that are read of one cell
inline constexpr std::int64_t inputs = 100'000;           // that one row of a table is encoded to
/// The size of a number in a table, so that sums of squares stay finite. A larger one is a stray.
inline constexpr double number = 1e100;
inline constexpr std::int64_t picture_pixels = 128'000'000;  // of one, as it is decoded
inline constexpr std::int64_t picture_side = 30'000;
/// Of a language model. The rarest characters of a text with more share one place.
inline constexpr std::int64_t alphabet = 8'192;
inline constexpr std::int64_t paired_characters = 2'000;  // in a table of pairs
inline constexpr std::int64_t context = 4'096;
inline constexpr std::int64_t generated_characters = 10'000'000;  // in one call
inline constexpr std::int64_t json_depth = 32;
/// In one object of a recipe or a model file, where finding a key takes time for each of them.
inline constexpr std::int64_t json_keys = columns + 1'000;
/// Of a name such as `outer.inner` in JSON rows. Each inner name holds a copy of the outer ones.
inline constexpr std::int64_t nested_name_bytes = 1'000;
inline constexpr std::int64_t layers = 100;
inline constexpr std::int64_t attended_steps = 4'096;  // of a sequence that attention reads
inline constexpr std::int64_t members = 64;            // of an ensemble
/// That a recipe records. Each change copies the record, so a longer one would slow a run.
inline constexpr std::int64_t setting_changes = 1'000;
inline constexpr std::int64_t parameters = 30'000'000;
/// For the encoded rows, and again for a network with its batch and optimiser state.
inline constexpr std::int64_t working_bytes = std::int64_t{1} << 30;
/// Connections in a neuron view, and connections times rows in a trace.
inline constexpr std::int64_t viewed_connections = 500'000;
inline constexpr std::int64_t landscape_side = 256;
inline constexpr double landscape_work = 1e8;  // its points times one row's multiply-adds
inline constexpr std::int64_t threads = 16;

}  // namespace netling::limits
