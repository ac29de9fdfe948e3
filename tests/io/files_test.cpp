// replace_file: all or nothing, and the file keeps its identity.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <support/temporary_folder.hpp>
#include <tilework/io/files.hpp>

namespace tilework::test {

TEST(ReplaceFile, KeepsPermissionsAndLinks) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  fs::permissions(folder.write("private", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("private", folder / "link");
  fs::create_symlink("later", folder / "dangling");
  io::replace_file(folder / "link", "new");
  io::replace_file(folder / "dangling", "made");
  EXPECT_EQ(folder.read("private"), "new");
  EXPECT_EQ(folder.read("later"), "made");
  EXPECT_EQ(fs::status(folder / "private").permissions() & fs::perms::group_read, fs::perms::none);
  EXPECT_EQ(folder.file_count(), 4);
}

TEST(ReplaceFile, FailureHalfwayLeavesTheOldFileAndNoLitter) {
  const TemporaryFolder folder;
  const auto path = folder.write("report", "old");
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  EXPECT_THROW(io::replace_file(path, std::string(1000, 'x')), io::FileError);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &before), 0);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  EXPECT_EQ(folder.read("report"), "old");
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(ReplaceFile, SeveralAreReplacedTogetherOrNotAtAll) {
  const TemporaryFolder folder;
  std::vector<io::FileContents> files{{folder.write("a", "old"), "new"}, {folder / "no/b", "made"}};
  EXPECT_THROW(io::replace_files(files), io::FileError);
  EXPECT_EQ(folder.read("a"), "old");
  EXPECT_EQ(folder.file_count(), 1);
  files[1].path = folder / "b";
  io::replace_files(files);
  EXPECT_EQ(folder.read("a") + folder.read("b"), "newmade");
}

TEST(ReplaceFile, RequireWritableNamesTheCauseAndChangesNothing) {
  const TemporaryFolder folder;
  std::filesystem::create_symlink("loop", folder / "loop");
  for (const auto& [name, cause] : {std::pair{"missing/file", "No such file"},
                                    {".", "Is a directory"},
                                    {"loop", "symbolic links"}}) {
    const auto path = folder / name;
    EXPECT_THAT([&] { io::require_writable(path); },
                testing::ThrowsMessage<io::FileError>(testing::HasSubstr(cause)));
  }
  io::require_writable(folder / "new");
  EXPECT_EQ(folder.file_count(), 1);
}

}  // namespace tilework::test
