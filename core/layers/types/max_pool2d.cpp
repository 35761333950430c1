#include "layers/builder.h"
#include "layers/pooling.h"
#include "ops/pool2d.h"

namespace netling {

extern const LayerType max_pool2d_type{
    .name = "maxPool2d",
    .schema = pool2d_schema,
    .build = build_pool2d<ops::max_pool2d>,
    .rank = 50,
};

}  // namespace netling
