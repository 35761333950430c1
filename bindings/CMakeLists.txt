# The engine's four full binaries. cmake/lean.cmake has the two lean ones.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
netling_wasm_programs(netling SOURCES ${sources} OPTIONS -Oz)

foreach(binary IN LISTS wasm_binaries)
  netling_engine(${binary})
  target_link_options(
    netling_${binary}
    PRIVATE
      -O3
      # V8 swaps in optimised code only between calls, so a kernel must stay a function of its own.
      -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
  )
endforeach()
