#include "training/thread_choice.h"

#include <doctest/doctest.h>

using namespace netling;

TEST_CASE("the thread choice settles on the faster way, and follows a change") {
  ThreadChoice choice;
  const auto share_of_threads = [&](std::int64_t shared_speed, std::int64_t lone_speed) {
    int shared = 0;
    for (int window = 0; window < 1000; ++window) {
      shared += static_cast<int>(choice.shares());
      choice.record(choice.shares() ? shared_speed : lone_speed, 0.002);
    }
    return shared / 1000.0;
  };
  CHECK(share_of_threads(180, 100) > 0.99);
  CHECK(share_of_threads(60, 100) < 0.05);
  CHECK(share_of_threads(180, 100) > 0.85);  // a change is seen within 128 windows
}

TEST_CASE("threads that take two windows to get up to speed are taken up again after a stall") {
  ThreadChoice choice;
  int awake = 0;
  int shared = 0;
  for (int window = 0; window < 1000; ++window) {
    awake = choice.shares() ? awake + 1 : 0;
    shared += static_cast<int>(choice.shares());
    const bool stalled = window == 100;
    choice.record(awake == 0 ? 100 : awake <= 2 ? 95 : 180, stalled ? 0.05 : 0.002);
  }
  CHECK(shared > 980);
}
