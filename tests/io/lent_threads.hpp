// Threads for the readers and writers, which count how often they are used.
#pragma once

#include <thread>
#include <tilework/io/threads.hpp>
#include <vector>

namespace tilework::test {

inline io::Threads five_threads(int& runs) {
  return {5, [&runs](const std::function<void(int)>& work) {
            ++runs;
            std::vector<std::jthread> threads(5);
            for (int i = 0; i < 5; ++i) threads[i] = std::jthread(work, i);
          }};
}

}  // namespace tilework::test
