#include <gtest/gtest.h>

#include "ipc/platform/windows/command_line.h"
#include "ipc/platform/windows/win32.h"
#include "tests/unit/support.h"

#include <shellapi.h>

namespace bsk {
namespace {

using testing_support::refusal_of;
using testing_support::ScratchFolder;

TEST(WindowsCommandLine, TheSystemReadsBackEveryArgument) {
  const std::vector<std::string> arguments{"plain",  "",       "two words",  "\"",
                                           "a\\\"b", "end \\", "\\\\host\\", "张 🙂"};
  int count = 0;
  const std::wstring line = win32::command_line_for({.program = "C:\\O'Brien 张\\bsk.exe", .arguments = arguments});
  wchar_t** words = ::CommandLineToArgvW(line.c_str(), &count);
  std::vector<std::string> read;
  for (const wchar_t* word : std::span(words, count).subspan(1)) read.push_back(win32::narrow(word));
  EXPECT_EQ(read, arguments);
  EXPECT_STREQ(words[0], L"C:\\O'Brien 张\\bsk.exe");
}

TEST(WindowsEnvironment, WithoutInheritanceOnlyWinsocksVariableIsLeft) {
  const std::wstring block = win32::environment_for({.program = "", .inherits_environment = false});
  EXPECT_EQ(win32::narrow(block), cat("SystemRoot=", *environment_value("SystemRoot"), '\0'));
}

TEST(WindowsEnvironment, ANameReplacesItsOtherSpellings) {
  const std::wstring block =
      win32::environment_for({.program = "", .inherits_environment = false, .environment = {{"SYSTEMROOT", "é"}}});
  EXPECT_EQ(win32::narrow(block), cat("SystemRoot=é", '\0'));
}

TEST(WindowsFiles, NarrowPathsAreUtf8) {
  const std::filesystem::path path = std::string("é张🙂");
  EXPECT_EQ(path.native(), L"é张🙂");
  EXPECT_EQ(path.string(), "é张🙂");
}

TEST(WindowsFiles, ALockHasOneHolderAtATime) {
  const ScratchFolder folder;
  auto first = lock_file(folder.path / "lock");
  EXPECT_EQ(lock_file(folder.path / "lock").error().reason(), "locked");
  *first = {};
  EXPECT_EQ(refusal_of(lock_file(folder.path / "lock")), "ok");
}

}  // namespace
}  // namespace bsk
