// Replaces a file by writing a temporary one beside it and renaming that.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <random>
#include <system_error>
#include <tilework/io/files.hpp>
#include <vector>

namespace tilework::io {
namespace {

namespace fs = std::filesystem;

void require_success(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

// Unlike fs::canonical, this also follows a link whose target does not exist yet. The caller's
// fs::status has already refused a loop.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

// Checks that `path` may be written, and tells whether it is a device or pipe.
bool is_writable_stream(const fs::path& path) {
  if (path.empty()) throw std::system_error(ENOENT, std::generic_category());
  const fs::file_status status = fs::status(path);
  if (fs::is_directory(status)) throw std::system_error(EISDIR, std::generic_category());
  if (fs::exists(status)) require_success(access(path.c_str(), W_OK) == 0);
  return fs::is_other(status);
}

int open_to_write(const fs::path& path, int flags) {
  return open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
}

class OutputFile {
 public:
  explicit OutputFile(int descriptor) : descriptor_(descriptor) {
    require_success(descriptor_ >= 0);
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() { close(descriptor_); }

  void write(std::string_view contents) const {
    while (!contents.empty()) {
      const ssize_t written = ::write(descriptor_, contents.data(), contents.size());
      require_success(written >= 0 || errno == EINTR);
      if (written > 0) contents.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void sync() const { require_success(fsync(descriptor_) == 0); }

 private:
  int descriptor_;
};

// A new file in the folder of `target`, which is removed unless it becomes the target. It has no
// name while it is written, so that a kill leaves nothing behind; but NFS has no such files.
class Replacement {
 public:
  explicit Replacement(const fs::path& target)
      : target_(follow_links(target)),
        path_(target_.parent_path() / (".tilework-" + std::to_string(std::random_device{}()))),
        nameless_(fs::exists(open_files) ? open_to_write(target_.parent_path() / ".", O_TMPFILE)
                                         : -1),
        file_(nameless_ >= 0 ? nameless_ : open_to_write(path_, O_CREAT | O_EXCL)) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { unlink(path_.c_str()); }

  void write(std::string_view contents) const {
    const fs::path file = nameless_ >= 0 ? fs::path(open_files) / std::to_string(nameless_) : path_;
    if (fs::exists(target_)) fs::permissions(file, fs::status(target_).permissions());
    file_.write(contents);
    file_.sync();
    require_success(file == path_ || linkat(AT_FDCWD, file.c_str(), AT_FDCWD, path_.c_str(),
                                            AT_SYMLINK_FOLLOW) == 0);
  }

  void commit() const { fs::rename(path_, target_); }

 private:
  static constexpr const char* open_files = "/proc/self/fd";  // A chroot may lack it.

  fs::path target_;
  fs::path path_;
  int nameless_;
  OutputFile file_;
};

template <class Work>
void naming_the_output(const fs::path& path, const Work& work) try {
  work();
} catch (const std::system_error& error) {
  throw FileError(path, "cannot write: " + error.code().message());
}

}  // namespace

void replace_files(std::span<const FileContents> files) {
  std::vector<std::unique_ptr<Replacement>> written(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    const FileContents& file = files[i];
    naming_the_output(file.path, [&] {
      if (is_writable_stream(file.path)) {
        OutputFile(open_to_write(file.path, 0)).write(file.contents);
      } else {
        written[i] = std::make_unique<Replacement>(file.path);
        written[i]->write(file.contents);
      }
    });
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (written[i]) naming_the_output(files[i].path, [&] { written[i]->commit(); });
  }
}

void replace_file(const fs::path& path, std::string_view contents) {
  const FileContents file{path, contents};
  replace_files({&file, 1});
}

void require_writable(const fs::path& path) {
  naming_the_output(path, [&] {
    if (!is_writable_stream(path)) const Replacement trial(path);
  });
}

}  // namespace tilework::io
