#include "cli/platform/releases.h"

#include <gtest/gtest.h>

#include "cli/files.h"
#include "cli/skill/copies.h"
#include "ipc/read_file.h"
#include "tests/unit/support.h"

namespace bsk::cli {
namespace {

TEST(Releases, TwoFoldersChangePlacesOrNeitherChanges) {
  const testing_support::ScratchFolder scratch;
  const auto installed = scratch.path / "installed";
  const auto staged = scratch.path / "staged";
  ASSERT_TRUE(rewrite_file(installed / "bin" / "bsk", "old"));
  ASSERT_TRUE(rewrite_file(installed / "dropped", "old"));

  EXPECT_FALSE(exchange_folders(installed, staged));
  EXPECT_EQ(*read_file(installed / "bin" / "bsk", 10), "old");

  ASSERT_TRUE(rewrite_file(staged / "bin" / "bsk", "new"));
  ASSERT_TRUE(exchange_folders(installed, staged));
  EXPECT_EQ(*read_file(installed / "bin" / "bsk", 10), "new");
  EXPECT_FALSE(is_there(installed / "dropped"));
  EXPECT_EQ(*read_file(staged / "dropped", 10), "old");
}

}  // namespace
}  // namespace bsk::cli
