# Sorts the core's sources into three sets, and says how any of Netling's C++ is compiled.
#
#   compute_sources  the kernels: the only code that differs between plain and relaxed SIMD
#   hot_sources      the rest of a training step, and what reading does for each cell
#   other_sources    everything else, built for size in WebAssembly

file(GLOB_RECURSE other_sources CONFIGURE_DEPENDS core/*.cpp)
file(GLOB_RECURSE compute_sources CONFIGURE_DEPENDS core/compute/*.cpp)
file(
  GLOB hot_sources
  CONFIGURE_DEPENDS
  core/ops/*.cpp
  core/common/sha256.cpp
  core/explanation/error_scale.cpp
  core/explanation/row_groups.cpp
  core/explanation/split_network.cpp
  core/graph/batch.cpp
  core/graph/executor_sequences.cpp
  core/graph/executor_windows.cpp
  core/graph/parameter.cpp
  core/tasks/reconstruction.cpp
  core/training/mutation.cpp
  core/training/optimizer.cpp
  core/training/schedule.cpp
  core/training/trainer.cpp
  core/data/cells.cpp
  core/data/characters.cpp
  core/data/distinct.cpp
  core/data/encoding/features.cpp
  core/data/pictures/collector.cpp
  core/data/pictures/likeness.cpp
  core/data/pictures/scaling.cpp
  core/data/language/alphabet.cpp
  core/data/language/corpus.cpp
  core/data/language/pairs.cpp
  core/data/language/recitation.cpp
  core/data/language/windows.cpp
  core/data/reading/adornments.cpp
  core/data/reconstruction/own_inputs.cpp
  core/data/reading/dates.cpp
  core/data/reading/delimited.cpp
  core/data/reading/json_scanner.cpp
  core/data/reading/json_rows.cpp
  core/data/problem/copies.cpp
  core/data/problem/near_copies.cpp
  core/data/predictions_csv.cpp
  core/data/row_hashes.cpp
  core/data/encoding/row_encoder.cpp
  core/metrics/class_ranks.cpp
  core/metrics/outcomes.cpp
  core/model/decoding.cpp
  core/model/row_predictor.cpp
  core/data/reading/numbers.cpp
  core/data/reading/plain_number.cpp
  core/data/reading/records.cpp
  core/data/reading/survey.cpp
  core/data/reading/units.cpp
  core/data/text/terms.cpp
  core/data/text/vocabulary.cpp
)
list(REMOVE_ITEM other_sources ${compute_sources} ${hot_sources})

# Writes a table of the named layers. core/layers/types/NAME.cpp defines NAME_type.
function(netling_layer_table output)
  list(TRANSFORM ARGN APPEND _type)
  list(JOIN ARGN ", " layer_declarations)
  list(JOIN ARGN ", &" layer_addresses)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/layer_types.cpp.in ${output} @ONLY)
endfunction()

file(GLOB layer_names CONFIGURE_DEPENDS core/layers/types/*.cpp)
list(TRANSFORM layer_names REPLACE "^.*/([^/]+)\\.cpp$" "\\1")
netling_layer_table(layer_types.cpp ${layer_names})
list(APPEND other_sources ${PROJECT_BINARY_DIR}/layer_types.cpp)

# Gives `target` the project's warnings and arithmetic. Under CMAKE_UNITY_BUILD each folder is one
# translation unit, and a target of many folders parses the JSON and standard libraries only once.
function(netling_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  # No contraction: a compiler that fuses a * b + c where it likes changes results between builds.
  target_compile_options(
    ${target}
    PRIVATE -Wall -Wextra -ffp-contract=off $<$<BOOL:${NETLING_WERROR}>:-Werror>
  )
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core)
  target_link_libraries(
    ${target}
    PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json FastFloat::fast_float
  )
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP CXX_EXTENSIONS OFF)
  get_target_property(sources ${target} SOURCES)
  set(groups "")
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    if(path MATCHES "^(tests/)?(core/[a-z_]+|bindings)/")
      string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_2} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
      list(APPEND groups ${group})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES groups)
  list(LENGTH groups units)
  if(CMAKE_UNITY_BUILD AND units GREATER 2)
    target_precompile_headers(${target} PRIVATE <chrono> <mutex> <span> <nlohmann/json.hpp>)
  endif()
endfunction()

# netling_objects(NAME SOURCES file... [OPTIONS flag...])
function(netling_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  add_library(${name} OBJECT ${arg_SOURCES})
  netling_configure(${name})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
endfunction()
