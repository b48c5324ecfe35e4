#include "ipc/platform/process.h"

#include <libproc.h>
#include <mach/mach_time.h>
#include <unistd.h>

#include <array>

namespace bsk {

std::filesystem::path own_program() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  ::proc_pidpath(::getpid(), path.data(), path.size());
  return path.data();
}

Usage usage_of(Pid pid) {
  constexpr std::uint64_t kNanosecondsPerMs = 1'000'000;
  proc_taskinfo task{};
  mach_timebase_info_data_t tick{};
  if (::proc_pidinfo(static_cast<int>(pid), PROC_PIDTASKINFO, 0, &task, sizeof task) <= 0 ||
      ::mach_timebase_info(&tick) != 0)
    return {};
  // A tick is a nanosecond only on Intel.
  const std::uint64_t ticks = task.pti_total_user + task.pti_total_system;
  return {.rss_bytes = static_cast<std::int64_t>(task.pti_resident_size),
          .cpu_ms = static_cast<std::int64_t>(ticks * tick.numer / tick.denom / kNanosecondsPerMs)};
}

}  // namespace bsk
