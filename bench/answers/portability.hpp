// Scores how well each implementation does across platforms.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "answers/results.hpp"

namespace tilework::bench {

/// Pennycook, Sewall and Lee's measure is the harmonic mean of an implementation's efficiency
/// over the platforms, and 0 if it fails or is missing on one of them.
struct Portability {
  std::string impl;
  std::size_t problems = 0;
  std::map<Platform, double> efficiency;  // against the fastest implementation there
  double of_best = 0;                     // the score from that efficiency
  double of_copy = 0;                     // the score from the share of copy speed, at most 1
};

/// Scores each implementation on those of the problems that it was tried on anywhere. A platform
/// counts for a problem if anything was tried there; its efficiency is the harmonic mean over
/// such problems.
std::vector<Portability> portability(const Section& section);

}  // namespace tilework::bench
