#pragma once

namespace netling {

/// Marks code that no toy problem reaches. A lean binary stops here, so the compiler drops what
/// follows, and a full binary takes over. cmake/lean.cmake describes them.
inline void leave_to_full_binary() {
#ifdef NETLING_LEAN
  __builtin_trap();
#endif
}

}  // namespace netling
