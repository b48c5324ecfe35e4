#include "cli/platform/processes.h"

#include <algorithm>

#include "ipc/read_file.h"
#include "ipc/text.h"

namespace bsk::cli {

std::string command_line_of(Pid pid) {
  constexpr std::size_t kLongestCommandLine = 1 << 20;
  auto line = read_file(cat("/proc/", pid, "/cmdline"), kLongestCommandLine);
  if (!line) return {};
  std::ranges::replace(*line, '\0', ' ');
  return *line;
}

}  // namespace bsk::cli
