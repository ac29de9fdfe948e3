// Takes turns through a lock on one byte of a file, which the kernel frees when a rank dies.
#include "driver/turn.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "model/errors.hpp"

namespace tilework::bench {

Turn::Turn(const Context& context, bool times_cpu) {
  if (context.ranks <= 1) return;
  // Not TMPDIR, which may be shared between nodes or private to a rank.
  const std::string path = "/tmp/tilework-bench-" + std::to_string(getuid()) + ".lock";
  file_ = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  struct flock byte_of_job {};
  byte_of_job.l_type = times_cpu ? F_WRLCK : F_RDLCK;
  byte_of_job.l_start = static_cast<off_t>(std::hash<std::string>{}(context.job) % (1U << 30U));
  byte_of_job.l_len = 1;
  while (file_ < 0 || fcntl(file_, F_SETLKW, &byte_of_job) != 0) {
    if (errno == EINTR) continue;
    throw BadInput("cannot lock " + path + ", through which the ranks of a node take turns: " +
                   std::generic_category().message(errno));
  }
}

Turn::~Turn() {
  if (file_ >= 0) close(file_);
}

}  // namespace tilework::bench
