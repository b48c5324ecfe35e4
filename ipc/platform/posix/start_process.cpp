// The one file that includes Boost.Process.
#include <fcntl.h>
#include <unistd.h>

#include <utility>

#define BOOST_PROCESS_USE_STD_FS
// Boost 1.86 moved the first version of the library.
#define BOOST_PROCESS_VERSION 1
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/error.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#endif

#include "ipc/platform/posix/posix.h"
#include "ipc/platform/process.h"

namespace bsk {
namespace {

namespace process = boost::process;

constexpr std::size_t kStandardStreams = 3;

File copy_above(std::intptr_t descriptor, std::size_t floor) {
  return File{::fcntl(static_cast<int>(descriptor), F_DUPFD_CLOEXEC, static_cast<int>(floor))};
}

// Copies that lie above every number they will take in the child, so that placing one cannot overwrite another.
Result<std::vector<File>> copies_for_child(std::vector<std::intptr_t> handles) {
  handles.resize(std::max(handles.size(), kStandardStreams), Launch::kNullDevice);
  const File null_device{::open("/dev/null", O_RDWR | O_CLOEXEC)};
  std::vector<File> copies;
  for (const auto handle : handles) {
    copies.push_back(copy_above(handle == Launch::kNullDevice ? null_device.native() : handle, handles.size()));
    if (!copies.back()) return posix::failure("cannot prepare a new process's descriptors");
  }
  return copies;
}

}  // namespace

Result<Pid> start_process(const Launch& launch) {
  const auto copies = copies_for_child(launch.handles);
  if (!copies) return copies.error();
  const File pinned = launch.pinned ? copy_above(launch.pinned->native(), copies->size()) : File{};
  const std::string pinned_path = pinned ? posix::path_of_open_program(static_cast<int>(pinned.native())) : "";

  // Boost reports a failed exec through a pipe of its own, which must not take one of the child's numbers either.
  std::vector<File> placeholders;
  for (std::size_t count = 0; count < copies->size(); ++count)
    placeholders.push_back(copy_above(copies->front().native(), 0));

  process::environment environment;
  if (launch.inherits_environment) environment = process::environment(boost::this_process::environment());
  for (const auto& [name, value] : launch.environment) environment[name] = value;

  const auto in_child = [&](auto& executor) {
    int number = 0;
    for (const File& copy : *copies) ::dup2(static_cast<int>(copy.native()), number++);
    posix::close_on_exec_from(number);
    if (launch.detached) ::setsid();
    if (!pinned_path.empty()) executor.exe = pinned_path.c_str();
  };
  std::error_code cause;
  process::child child(process::exe = launch.program.string(), process::args = launch.arguments, environment,
                       process::extend::on_exec_setup = in_child, cause);
  if (cause) return posix::failure(cat("cannot start ", launch.program.string()), {}, cause.value());
  child.detach();
  return Pid{child.id()};
}

}  // namespace bsk
