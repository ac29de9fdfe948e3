// Learns the rank from the launcher's environment, without linking MPI.
#include "driver/rank.hpp"

#include <unistd.h>

#include <array>
#include <sstream>

namespace tilework::bench {
namespace {

/// One node's entry in Slurm's list "2(x3),1".
int tasks_on_node(const std::string& list, int node) {
  std::istringstream groups(list);
  for (std::string group; std::getline(groups, group, ',');) {
    const std::size_t times = group.find("(x");
    node -= times == std::string::npos ? 1 : std::atoi(group.c_str() + times + 2);
    if (node < 0) return std::max(1, std::atoi(group.c_str()));
  }
  return 1;
}

bool is_set(const char* name) { return !environment(name).empty(); }

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

int environment_number(const char* name, int fallback) {
  int value = 0;
  return std::istringstream(environment(name)) >> value && value >= 0 ? value : fallback;
}

void find_rank(Context& context) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  context.host_name = is_set("SLURMD_NODENAME") ? environment("SLURMD_NODENAME") : host.data();

  // MPI comes first: under Slurm, its ranks also inherit the variables of its daemons' step.
  if (is_set("OMPI_COMM_WORLD_RANK")) {
    context.job = environment("PMIX_NAMESPACE");
    context.rank = environment_number("OMPI_COMM_WORLD_RANK", 0);
    context.ranks = environment_number("OMPI_COMM_WORLD_SIZE", 1);
    context.local_rank = environment_number("OMPI_COMM_WORLD_LOCAL_RANK", 0);
    context.local_ranks = environment_number("OMPI_COMM_WORLD_LOCAL_SIZE", 1);
  } else if (is_set("MPI_LOCALRANKID")) {
    context.host_name = host.data();  // Hydra copies the first node's environment to all.
    context.job = environment("SLURM_JOB_ID");
    context.rank = environment_number("PMI_RANK", 0);
    context.ranks = environment_number("PMI_SIZE", 1);
    context.local_rank = environment_number("MPI_LOCALRANKID", 0);
    context.local_ranks = environment_number("MPI_LOCALNRANKS", 1);
  } else if (environment_number("SLURM_STEP_ID", -1) >= 0 ||
             environment_number("SLURM_PROCID", 0) > 0) {
    context.job = environment("SLURM_JOB_ID") + "." + environment("SLURM_STEP_ID");
    context.rank = environment_number("SLURM_PROCID", 0);
    context.ranks =
        environment_number("SLURM_STEP_NUM_TASKS", environment_number("SLURM_NTASKS", 1));
    context.local_rank = environment_number("SLURM_LOCALID", 0);
    context.local_ranks = tasks_on_node(environment("SLURM_STEP_TASKS_PER_NODE"),
                                        environment_number("SLURM_NODEID", 0));
  } else {
    context.job = environment("SLURM_JOB_ID");  // A batch script is one process, whatever -n says.
  }
  context.ranks = std::max(context.ranks, context.rank + 1);
  context.local_ranks = std::max(context.local_ranks, context.local_rank + 1);
}

bool has_private_gpus(const Context& context) {
  return environment_number("SLURM_GPUS_ON_NODE", 0) > std::ssize(context.machine.gpus);
}

std::vector<int> gpus_for_rank(const Context& context, bool all) {
  const int visible = static_cast<int>(context.machine.gpus.size());
  if (visible == 0) return {};
  if (!all) return {environment_number("KOKKOS_DEVICE_ID", context.local_rank) % visible};
  const int sharers = has_private_gpus(context) ? 1 : context.local_ranks;
  std::vector<int> own;
  for (int gpu = context.local_rank % sharers % visible; gpu < visible; gpu += sharers) {
    own.push_back(gpu);
  }
  return own;
}

}  // namespace tilework::bench
