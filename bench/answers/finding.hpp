// What fleet can find wrong with a host.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

namespace tilework::bench {

/// From the gravest down.
enum class Fault { absent, failed, incomplete, slow, smaller, shared, cannot_tell };

struct Finding {
  Fault fault;
  std::string text;

  bool operator<(const Finding& other) const {
    return std::tie(fault, text) < std::tie(other.fault, other.text);
  }
};

/// By host. A healthy host has an empty set.
using Findings = std::map<std::string, std::set<Finding>>;

}  // namespace tilework::bench
