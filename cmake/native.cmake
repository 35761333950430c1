# The native library, netling::core.

find_package(Threads REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/utf8proc.cmake)

# A project that includes this one may name no build type, and should still train at full speed.
set(hot_options $<$<CONFIG:>:-O3>)
set(other_options $<$<CONFIG:>:-O2>)
if(NETLING_SANITIZE)
  add_compile_options(
    -fsanitize=${NETLING_SANITIZE}
    -fno-sanitize-recover=all
    -fno-omit-frame-pointer
  )
  add_link_options(-fsanitize=${NETLING_SANITIZE})
  # Instrumented kernels are too slow to train with unless they are optimised.
  set(hot_options -O2)
endif()
if(NETLING_FUZZ)
  set(other_options -fsanitize=fuzzer-no-link)
  # The fuzzers steer by the branches of the parsers, so those built for speed are traced too.
  set(parser_sources ${hot_sources})
  list(FILTER parser_sources INCLUDE REGEX "/core/data/")
  list(REMOVE_ITEM hot_sources ${parser_sources})
  list(APPEND other_sources ${parser_sources})
endif()

netling_objects(netling_hot SOURCES ${compute_sources} ${hot_sources} OPTIONS ${hot_options})
netling_objects(netling_other SOURCES ${other_sources} OPTIONS ${other_options})
target_link_libraries(netling_other PRIVATE netling::utf8proc)
set_target_properties(netling_hot netling_other PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(netling_core STATIC $<TARGET_OBJECTS:netling_hot> $<TARGET_OBJECTS:netling_other>)
add_library(netling::core ALIAS netling_core)
set_target_properties(netling_core PROPERTIES EXPORT_NAME core)
target_compile_features(netling_core PUBLIC cxx_std_20)
target_include_directories(netling_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>)
target_link_libraries(
  netling_core
  PUBLIC Eigen3::Eigen nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE netling::utf8proc
)
