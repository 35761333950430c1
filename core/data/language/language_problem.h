#pragma once

#include <memory>

#include "data/problem.h"

namespace netling {

/// The problem of predicting each next character of a text, or of one column's cells. `settings`
/// are the checked data settings of `recipe`. `earlier` is how a model reads that is to go on with
/// this text.
std::shared_ptr<const Problem::State> pose_language(const Dataset& data, const Json& settings,
                                                    const Json& recipe,
                                                    const Language* earlier = nullptr);

/// The windows as `encoder` reads them, whose alphabet may be that of another text.
Encoded encode_windows(std::shared_ptr<const Windows> windows, const Encoder& encoder);

}  // namespace netling
