#include "../core/support/bases.h"
#include "bases/frozen_base.h"
#include "fuzz.h"
#include "model/base_file.h"

namespace netling::fuzz {

/// The corpus has files of the tiny bases, which go through the same code as the real ones.
void try_input(std::string_view input) {
  constexpr int side = 4;
  const std::vector<TensorBytes> tensors = list_safetensors(input);
  const BaseType& type = recognise_base(tensors, testing::tiny_bases);
  const Base base = fold_base(type, side, tensors);
  for (const Tensor& tensor : base.tensors)
    require(all_finite(tensor.values), "weights are finite");

  const std::vector<float> picture = testing::reference_picture(side);
  const Row row = 0;
  ThreadPool pool(1);
  for (const bool rounds : {false, true}) {
    std::vector<float> features(type.features);
    FrozenBase(base, type.blocks, pool, rounds)
        .run({Shape::image(side, side, 3), 1, picture}, {&row, 1}, features);
  }
  // No file of this size holds a real one.
  read_base(input, 224);
  require(false, "a tiny base is not taken for a real one");
}

}  // namespace netling::fuzz
