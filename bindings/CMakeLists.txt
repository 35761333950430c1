# The engine's four binaries, each a .wasm file and the .js file that starts it.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
netling_wasm_programs(netling SOURCES ${sources} OPTIONS -Oz)

foreach(binary IN LISTS wasm_binaries)
  set_target_properties(netling_${binary} PROPERTIES OUTPUT_NAME ${binary})
  target_link_options(
    netling_${binary}
    PRIVATE
      -O3
      -lembind
      -sMODULARIZE
      -sEXPORT_ES6
      -sENVIRONMENT=web,worker,node
      -sFILESYSTEM=0
      -sMAXIMUM_MEMORY=4GB
      -sMEMORY_GROWTH_GEOMETRIC_STEP=0.05
      -sINCOMING_MODULE_JS_API=instantiateWasm,mainScriptUrlOrBlob
      # tools/build/split.ts orders the functions by name, and then drops the names.
      --profiling-funcs
      # See strtod.cpp.
      -Wl,--wrap=strtod
      # Pages with a strict content security policy forbid eval.
      -sDYNAMIC_EXECUTION=0
      # V8 swaps in optimised code only between calls, so a kernel must stay a function of its own.
      -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
  )
  if(binary MATCHES threads)
    target_link_options(
      netling_${binary}
      PRIVATE --pre-js=${CMAKE_CURRENT_SOURCE_DIR}/link-thread.js
    )
    set_target_properties(
      netling_${binary}
      PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/link-thread.js
    )
  endif()
endforeach()
