// Threads that the caller lends for reading and writing a file, since this library starts none.
#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

namespace tilework::io {

/// `run(work)` calls `work(i)` for each i below `count`, and returns when all have.
struct Threads {
  int count = 1;
  std::function<void(const std::function<void(int)>&)> run;
};

namespace detail {

/// Calls `body(first, end)` for each thread's share of `items`, and throws what the first of them
/// threw.
inline void for_each_share(const Threads& threads, std::size_t items,
                           const std::function<void(std::size_t, std::size_t)>& body) {
  if (threads.count <= 1 || items <= 1) return body(0, items);
  const std::size_t shares = std::min<std::size_t>(threads.count, items);
  std::vector<std::exception_ptr> errors(shares);
  threads.run([&](std::size_t share) {
    if (share >= shares) return;
    try {
      body(items * share / shares, items * (share + 1) / shares);
    } catch (...) {
      errors[share] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace detail
}  // namespace tilework::io
