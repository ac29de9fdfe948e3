// Writes the reports of a made-up fleet in which three nodes take 15% longer, and prints their
// names: simulate_fleet FOLDER NODES SEED
#include <filesystem>
#include <iostream>
#include <set>

#include "simulation.hpp"

int main(int argc, char** argv) {
  using namespace tilework::bench;
  const int nodes = argc == 4 ? std::stoi(argv[2]) : 0;
  if (nodes < 7) {
    std::cerr << "usage: simulate_fleet FOLDER NODES SEED, with at least 7 nodes\n";
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  const auto seed = static_cast<unsigned>(std::stoul(argv[3]));
  std::filesystem::create_directories(folder);

  std::mt19937 engine(seed);
  std::set<int> slow;
  while (slow.size() < 3) slow.insert(std::uniform_int_distribution<>(1, nodes)(engine));

  simulation::Noise noise(seed);
  for (int node = 1; node <= nodes; ++node) {
    const auto host = "node" + std::to_string(node);
    write_report(simulation::node_report(host, noise, slow.contains(node) ? 1.15 : 1),
                 folder / (host + ".json"));
    if (slow.contains(node)) std::cout << host << "\n";
  }
}
