#pragma once

#include <cstdint>
#include <memory>

namespace netling {

/// Work that threads can share: `parts` independent parts, each a range of `count` items.
struct Work {
  int parts = 1;
  int count = 0;
  int grain = 1;          ///< Ranges are cut only at multiples of this.
  std::int64_t cost = 0;  ///< Of all of it, in multiply-adds of a matrix product.
};

/// One thread's piece of some work.
struct Piece {
  int part = 0;
  int first = 0;
  int end = 0;
  int thread = 0;  ///< From 0, for choosing scratch memory.

  [[nodiscard]] int count() const { return end - first; }
};

/// Threads that wait for work, and sleep when there is none. A pool serves one caller at a time.
///
/// Each thread starts on the same pieces every time, so that their data stays in its cache, and
/// then takes what others have not begun. A thread that is late or has no core holds nobody up.
class ThreadPool {
 public:
  /// `threads` counts the caller, so 1 starts none. They start with the first work worth sharing.
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int threads() const { return threads_; }

  /// Starts the threads now, for a caller that knows that such work will come.
  void start();

  /// Whether work of this cost is worth sharing.
  [[nodiscard]] bool shares(std::int64_t cost) const {
    return has_threads && cost >= least_shared_cost && threads_ > 1;
  }

  /// Calls `task(piece)` until all the work is covered. How it is cut depends on the number of
  /// threads, so no result may depend on the cuts. A task does not throw.
  template <class Task>
  [[gnu::always_inline]] void run(const Work& work, const Task& task) {
    if (shares(work.cost)) {
      share(work, &task,
            [](const void* erased, Piece piece) { (*static_cast<const Task*>(erased))(piece); });
      return;
    }
    for (int part = 0; part < work.parts; ++part) task(Piece{part, 0, work.count, 0});
  }

 private:
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
  static constexpr bool has_threads = false;
#else
  static constexpr bool has_threads = true;
#endif
  /// About 4 µs. Below it, moving the data between cores costs more than a second core saves, as
  /// measured on random networks.
  static constexpr std::int64_t least_shared_cost = 120'000;

  using Call = void (*)(const void* task, Piece piece);
  void share(const Work& work, const void* task, Call call);

  class Waiter;
  class Share;
  class Team;
  int threads_;
  std::unique_ptr<Team> team_;
};

}  // namespace netling
