#pragma once

#include <functional>

#include "compute/thread_pool.h"

namespace netling {

void share_jobs(ThreadPool& pool, int count, const std::function<void(int)>& job);

/// Calls job(0), job(1), … on the threads of `pool`, which may be null. Unlike a pool's own tasks,
/// jobs may be long and unequal, and may throw. They do not use the pool themselves.
template <class Job>
void run_jobs(ThreadPool* pool, int count, const Job& job) {
  if (pool != nullptr && pool->threads() > 1 && count > 1) return share_jobs(*pool, count, job);
  for (int index = 0; index < count; ++index) job(index);
}

}  // namespace netling
