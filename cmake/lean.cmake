# The lean binaries, plain-lean and relaxed-lean: the part of the core that a toy problem needs.
#
# They are made of the sources below, so a new source costs a tutorial nothing. A call into any
# other source stops the binary, as does a refusal. The worker then moves to a full one
# (web/engine/worker/core.ts), so these need no error messages and catch no exceptions.

set(lean_sources "")
# lean_from(FOLDER "NAME…") adds FOLDER/NAME.cpp for each name.
function(lean_from folder names)
  separate_arguments(names)
  list(TRANSFORM names REPLACE "^.+$" "${PROJECT_SOURCE_DIR}/${folder}/\\0.cpp")
  set(lean_sources ${lean_sources} ${names} PARENT_SCOPE)
endfunction()

set(lean_layers "dense dropout")

lean_from(bindings "boundary data model objects run lean/lean lean/numbers")
lean_from(core/common "fields json json_parser schema settings tensor text")
lean_from(core/compute "activations gather losses narrow nonzeros product thread_pool update")
lean_from(core/data "categories cells characters chosen_rows dataset distinct encoder json_fields")
lean_from(core/data "problem summaries table wording")
lean_from(core/data/encoding "features grid matching scaling")
lean_from(core/data/problem "association choose_inputs choose_split column_plan data_schema")
lean_from(core/data/problem "far_values fit infer_task leaks names")
lean_from(core/data/problem "revise_usage splitter target usage")
lean_from(core/data/reading "cell_notes lists numbers records survey typing")
lean_from(core/graph "batch executor graph layer_plan memory_plan parameter passes")
lean_from(core/ops "activation dropout linear wired_linear")
lean_from(core/layers "activations builder losses registry weights")
lean_from(core/layers/types "${lean_layers}")
lean_from(core/network "network network_schema neurons")
lean_from(core/metrics "curve findings outcomes scores")
lean_from(core/tasks "classification regression task_type")
lean_from(core/model "decoding model model_plan recipe recipe_schema step_schema")
lean_from(core/training "curve_recorder defaults divergence_guard earlier_settings early_stopping")
lean_from(core/training "ensemble evaluator history layer_list member mutation optimizer reporting")
lean_from(core/training "run sampling schedule setup thread_choice trainer training training_data")

separate_arguments(lean_layers)
netling_layer_table(lean_layer_types.cpp ${lean_layers})
list(APPEND lean_sources ${PROJECT_BINARY_DIR}/lean_layer_types.cpp)

set(lean_kernels ${lean_sources})
list(FILTER lean_kernels INCLUDE REGEX "/core/compute/")
list(REMOVE_ITEM lean_sources ${lean_kernels})
netling_objects(
  netling_lean
  SOURCES ${lean_sources}
  OPTIONS
    -Oz
    -flto
    -fno-rtti
    -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0
    -DJSON_NOEXCEPTION
    -DNETLING_LEAN
    -include
    ${PROJECT_SOURCE_DIR}/bindings/lean/no_messages.h
    # Much is unused without the messages. The full binaries check the same sources.
    -w
)

foreach(simd plain relaxed)
  set(binary ${simd}-lean)
  netling_objects(
    netling_compute_${binary}
    # Link-time optimisation cannot replace what the compiler itself may call.
    SOURCES ${lean_kernels} ${PROJECT_SOURCE_DIR}/bindings/lean/maths.cpp
    OPTIONS -Oz -fno-rtti -DNETLING_LEAN $<$<STREQUAL:${simd},relaxed>:-mrelaxed-simd>
  )
  add_executable(
    netling_${binary}
    $<TARGET_OBJECTS:netling_lean>
    $<TARGET_OBJECTS:netling_compute_${binary}>
  )
  netling_engine(${binary})
  target_link_options(
    netling_${binary}
    PRIVATE
      -Oz
      -fno-rtti
      -sMALLOC=emmalloc
      -Wl,--wrap=snprintf
      -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
      # A missing function becomes one that stops the binary. Missing data still fails the link.
      -sERROR_ON_UNDEFINED_SYMBOLS=0
      -sWARN_ON_UNDEFINED_SYMBOLS=0
  )
endforeach()
