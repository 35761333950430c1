# The core as four WebAssembly libraries, netling_core_{plain,relaxed}[-threads], and the lean binaries.

set(wasm_binaries plain relaxed plain-threads relaxed-threads)

# Eigen sees WebAssembly's SIMD only through Emscripten's SSE headers.
add_compile_options(-msimd128 -msse4.2)
add_link_options(
  -msimd128
  -sALLOW_MEMORY_GROWTH
  # The default of 64 KB overflows without a sign.
  -sSTACK_SIZE=1MB
  # The toolchain pairs Emscripten with a newer Binaryen on purpose.
  -Wno-version-check
  -Wno-pthreads-mem-growth
)

# Makes the target netling_BINARY link as bindings/BINARY.wasm and the .js file that starts it.
function(netling_engine binary)
  set_target_properties(
    netling_${binary}
    PROPERTIES OUTPUT_NAME ${binary} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bindings
  )
  target_link_options(
    netling_${binary}
    PRIVATE
      -lembind
      -sMODULARIZE
      -sEXPORT_ES6
      -sENVIRONMENT=web,worker,node
      -sFILESYSTEM=0
      -sMAXIMUM_MEMORY=4GB
      -sMEMORY_GROWTH_GEOMETRIC_STEP=0.05
      -sINCOMING_MODULE_JS_API=instantiateWasm,mainScriptUrlOrBlob
      # tools/build/binaries.ts orders the functions by name, and then drops the names.
      --profiling-funcs
      # See bindings/strtod.cpp.
      -Wl,--wrap=strtod
      # Pages with a strict content security policy forbid eval.
      -sDYNAMIC_EXECUTION=0
  )
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/lean.cmake)

# Every target from here on catches exceptions.
add_compile_options(-fwasm-exceptions)
add_link_options(-fwasm-exceptions)

foreach(suffix "" "-threads")
  set(threads "")
  if(suffix)
    set(threads -pthread)
  endif()
  netling_objects(netling_hot${suffix} SOURCES ${hot_sources} OPTIONS -O3 ${threads})
  netling_objects(netling_other${suffix} SOURCES ${other_sources} OPTIONS -Oz ${threads})

  foreach(simd plain relaxed)
    set(binary ${simd}${suffix})
    netling_objects(
      netling_compute_${binary}
      SOURCES ${compute_sources}
      OPTIONS -O3 ${threads} $<$<STREQUAL:${simd},relaxed>:-mrelaxed-simd>
    )
    # Of the copies of an inline function the linker keeps the first, so the small ones come first.
    add_library(
      netling_core_${binary}
      STATIC
      $<TARGET_OBJECTS:netling_other${suffix}>
      $<TARGET_OBJECTS:netling_hot${suffix}>
      $<TARGET_OBJECTS:netling_compute_${binary}>
    )
    target_link_options(netling_core_${binary} INTERFACE ${threads})
  endforeach()
endforeach()

# netling_wasm_programs(PREFIX SOURCES file... OPTIONS flag...) makes the target PREFIX_BINARY for
# each binary. The sources are compiled once with threads and once without.
function(netling_wasm_programs prefix)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  netling_objects(${prefix}_objects SOURCES ${arg_SOURCES} OPTIONS ${arg_OPTIONS})
  netling_objects(${prefix}_objects-threads SOURCES ${arg_SOURCES} OPTIONS ${arg_OPTIONS} -pthread)
  foreach(binary IN LISTS wasm_binaries)
    string(REGEX REPLACE "^[a-z]+" "" suffix ${binary})
    add_executable(${prefix}_${binary} $<TARGET_OBJECTS:${prefix}_objects${suffix}>)
    target_link_libraries(${prefix}_${binary} PRIVATE netling_core_${binary})
  endforeach()
endfunction()
