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
