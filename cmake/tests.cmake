# The core's doctest tests: core_tests natively, and core_tests_BINARY for each wasm binary.

find_package(doctest REQUIRED)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/core/*.cpp)

add_library(netling_test_settings INTERFACE)
target_link_libraries(netling_test_settings INTERFACE doctest::doctest)
target_include_directories(netling_test_settings INTERFACE tests/core)
target_compile_definitions(
  netling_test_settings
  INTERFACE
    DOCTEST_CONFIG_SUPER_FAST_ASSERTS
    NETLING_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests"
    # These take over two minutes to compile under a sanitizer.
    EIGEN_USE_AVX512_GEMM_KERNELS=0
)
if(doctest_VERSION VERSION_LESS 2.5)
  target_compile_options(
    netling_test_settings
    INTERFACE -include ${PROJECT_SOURCE_DIR}/tests/core/support/contains.h
  )
endif()

if(EMSCRIPTEN)
  netling_wasm_programs(core_tests SOURCES ${test_sources} OPTIONS -O0)
  target_link_libraries(core_tests_objects PRIVATE netling_test_settings)
  target_link_libraries(core_tests_objects-threads PRIVATE netling_test_settings)
  foreach(binary IN LISTS wasm_binaries)
    # -O1 without assertions links in seconds, against the system libraries that the engine uses.
    target_link_options(
      core_tests_${binary}
      PRIVATE
        -O1
        -sASSERTIONS=0
        -sENVIRONMENT=node,worker
        -sNODERAWFS
        -sEXIT_RUNTIME
        --pre-js
        ${PROJECT_SOURCE_DIR}/cmake/test-env.js
    )
    if(binary MATCHES threads)
      # The tests run off Node's own thread, which stays free to start the threads they ask for.
      target_link_options(core_tests_${binary} PRIVATE -sPROXY_TO_PTHREAD)
    endif()
    set_target_properties(core_tests_${binary} PROPERTIES SUFFIX .cjs)
    add_test(NAME core_${binary} COMMAND core_tests_${binary})
  endforeach()
else()
  add_executable(core_tests ${test_sources})
  netling_configure(core_tests)
  target_link_libraries(core_tests PRIVATE netling::core netling_test_settings)
  # Optimising the tests themselves would take far longer than it saves.
  target_compile_options(core_tests PRIVATE -O0)
  add_test(NAME core COMMAND core_tests)
endif()
