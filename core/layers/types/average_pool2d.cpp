#include "layers/builder.h"
#include "layers/pooling.h"
#include "ops/pool2d.h"

namespace netling {

extern const LayerType average_pool2d_type{
    .name = "averagePool2d",
    .schema = pool2d_schema,
    .build = build_pool2d<ops::average_pool2d>,
    .rank = 60,
};

}  // namespace netling
