#include "compute/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "common/limits.h"
#include "compute/matrix.h"

namespace netling {

/// Waits for a condition: by spinning at first, since the next work is mostly microseconds away,
/// and then asleep.
class ThreadPool::Waiter {
 public:
  template <class Condition>
  void wait_until(Condition condition) {
    for (int spin = 0; spin < spins_; ++spin) {
      if (!condition()) continue;
      spins_ = std::min(spins_ + spins_ / 32, most_spins);
      return;
    }
    // Spinning in vain, again and again, means that the others need this thread's core.
    spins_ = std::max(spins_ / 2, fewest_spins);
    std::unique_lock lock(mutex_);
    asleep_ = true;
    // Once woken it returns even if the condition has passed again, so that it spins anew.
    if (!condition()) woken_.wait(lock, [&] { return !asleep_; });
    asleep_ = false;
  }

  /// Called after making the condition true.
  void wake() {
    if (!asleep_) return;
    {
      const std::scoped_lock lock(mutex_);
      asleep_ = false;
    }
    woken_.notify_one();
  }

 private:
  // About 0.3 ms: longer than the gap between two slices of a run, and far under a time slice.
  static constexpr int most_spins = 800'000;
  // About 40 µs, which outlasts the work that one thread does alone within a step. With less, a
  // thread would fall asleep at every step, and never learn that spinning pays again.
  static constexpr int fewest_spins = most_spins / 8;

  int spins_ = most_spins;
  alignas(64) std::atomic<bool> asleep_ = false;
  std::mutex mutex_;
  std::condition_variable woken_;
};

/// One thread's pieces, as a range of their numbers in one atomic word. The owner takes from the
/// front and the others from the back.
class ThreadPool::Share {
 public:
  static constexpr int most = (1 << 14) - 1;

  void set(int first, int end) { word_ = first | end << bits; }
  [[nodiscard]] bool any() const { return left(word_) > 0; }

  /// A piece's number, or −1. An owner that has begun is left its last piece, as moving that
  /// piece's data to another core and back takes longer than waiting for it.
  int take(bool as_owner) {
    for (int word = word_; left(word) > (!as_owner && (word & begun) != 0 ? 1 : 0);) {
      if (word_.compare_exchange_weak(word, as_owner ? (word + 1) | begun : word - (1 << bits))) {
        return (word & most) + (as_owner ? 0 : left(word) - 1);
      }
    }
    return -1;
  }

 private:
  static constexpr int bits = 14;
  static constexpr int begun = 1 << 2 * bits;
  static int left(int word) { return (word >> bits & most) - (word & most); }

  std::atomic<int> word_ = 0;
};

class ThreadPool::Team {
 public:
  explicit Team(int threads) : members_(threads) {}

  void start() {
    for (int thread = 1; thread < size(); ++thread) {
      members_[thread].thread = std::thread([this, thread] { serve(thread); });
    }
  }

  ~Team() {
    stopping_ = true;
    for (Member& member : members_) {
      member.waiter.wake();
      if (has_threads && member.thread.joinable()) member.thread.join();
    }
  }

  void run(const Work& work, const void* task, Call call) {
    // Several pieces a thread even out unequal parts and unequal cores.
    constexpr int pieces_per_thread = 8;
    const int cuts = divide_up(pieces_per_thread * size(), work.parts);
    const int length = divide_up(divide_up(work.count, work.grain), cuts) * work.grain;
    job_ = {task, call, work.count, length, divide_up(work.count, length), 0};

    const int all = work.parts * job_.per_part;
    for (; job_.base < all; job_.base += Share::most) {
      const int pieces = std::min(all - job_.base, Share::most);
      unfinished_ = pieces;
      for (int thread = size() - 1; thread >= 0; --thread) {
        members_[thread].share.set(pieces * thread / size(), pieces * (thread + 1) / size());
        members_[thread].waiter.wake();
      }
      work_off(0);
      while (unfinished_ != 0) members_[0].waiter.wait_until([&] { return unfinished_ == 0; });
    }
  }

 private:
  struct alignas(64) Member {
    Share share;
    alignas(64) Waiter waiter;
    std::thread thread;
  };

  /// Read only by a thread that holds one of its pieces, and so never while it changes.
  struct Job {
    const void* task = nullptr;
    Call call = nullptr;
    int count = 0;
    int length = 0;
    int per_part = 0;
    int base = 0;
  };

  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }

  void serve(int thread) {
    Member& member = members_[thread];
    while (!stopping_) {
      member.waiter.wait_until([&] { return member.share.any() || stopping_; });
      if (work_off(thread)) members_[0].waiter.wake();
    }
  }

  /// Does pieces until none is left to take. Returns whether it finished the last one.
  bool work_off(int thread) {
    int done = 0;
    for (int other = 0; other < size(); ++other) {
      Share& share = members_[(thread + other) % size()].share;
      for (int taken = share.take(other == 0); taken >= 0; taken = share.take(other == 0)) {
        const int piece = job_.base + taken;
        const int first = piece % job_.per_part * job_.length;
        job_.call(job_.task, {piece / job_.per_part, first,
                              std::min(first + job_.length, job_.count), thread});
        ++done;
      }
    }
    return done > 0 && unfinished_.fetch_sub(done) == done;
  }

  std::vector<Member> members_;
  std::atomic<bool> stopping_ = false;
  alignas(64) Job job_;
  alignas(64) std::atomic<int> unfinished_ = 0;
};

ThreadPool::ThreadPool(int threads)
    : threads_(has_threads ? std::clamp(threads, 1, static_cast<int>(limits::threads)) : 1) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::start() {
  if (team_ || !has_threads) return;
  team_ = std::make_unique<Team>(threads_);
  team_->start();
}

void ThreadPool::share(const Work& work, const void* task, Call call) {
  start();
  team_->run(work, task, call);
}

}  // namespace netling
