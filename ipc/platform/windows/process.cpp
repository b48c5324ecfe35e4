#include "ipc/platform/process.h"

#include "ipc/platform/windows/win32.h"

#include <psapi.h>

namespace bsk {
namespace {

constexpr DWORD kLongestPathOrVariable = 32768;

std::int64_t ms_of(const FILETIME& time) {
  constexpr std::int64_t kTicksPerMs = 10'000;
  return (std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) / kTicksPerMs;
}

}  // namespace

Pid own_pid() { return ::GetCurrentProcessId(); }

std::filesystem::path own_program() {
  std::wstring path(kLongestPathOrVariable, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), kLongestPathOrVariable));
  return path;
}

std::filesystem::path sibling_program(std::string_view name) { return own_program().parent_path() / cat(name, ".exe"); }

std::filesystem::path user_folder() { return environment_value("USERPROFILE").value_or("\\"); }

std::optional<std::string> environment_value(const char* name) {
  std::wstring value(kLongestPathOrVariable, L'\0');
  const DWORD size = ::GetEnvironmentVariableW(win32::wide(name).c_str(), value.data(), kLongestPathOrVariable);
  if (size == 0 || size >= kLongestPathOrVariable) return std::nullopt;
  return win32::narrow({value.data(), size});
}

Usage usage_of(Pid pid) {
  const File process = win32::owned(::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(pid)));
  if (!process) return {};
  PROCESS_MEMORY_COUNTERS memory{};
  ::GetProcessMemoryInfo(win32::handle_of(process), &memory, sizeof memory);
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  ::GetProcessTimes(win32::handle_of(process), &unused, &unused, &kernel, &user);
  return {.rss_bytes = static_cast<std::int64_t>(memory.WorkingSetSize), .cpu_ms = ms_of(kernel) + ms_of(user)};
}

}  // namespace bsk
