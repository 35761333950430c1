#include "compute/jobs.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <limits>
#include <vector>

namespace netling {

void share_jobs(ThreadPool& pool, int count, const std::function<void(int)>& job) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<int> next = 0;
  const Work work{.parts = std::min(pool.threads(), count),
                  .count = 1,
                  .cost = std::numeric_limits<std::int64_t>::max()};
  pool.run(work, [&](Piece /*piece*/) {
    for (int index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace netling
