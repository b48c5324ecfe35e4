#include <cstdio>
#include <cstdlib>

#include "ipc/start_flags.h"
#include "ipc/text.h"
#include "supervisor/platform/daemon.h"
#include "supervisor/supervisor.h"

namespace {

void say(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

int refuse(const bsk::Error& error) {
  if (error.reason() == "locked") {
    say("error: a daemon is already running in this BSK_HOME\nhint: see `bsk status`, or use `bsk daemon restart`\n");
    return bsk::kExitAlreadyRunning;
  }
  say(bsk::cat("error: ", error.message, '\n', error.hint.empty() ? "" : bsk::cat("hint: ", error.hint, '\n')));
  return bsk::exit_status_of(error.code);
}

}  // namespace

int main(int argc, char** argv) {
  const auto line = bsk::read_command_line(argc, argv);
  if (!line) return refuse(line.error());
  if (!bsk::start_crypto()) return refuse({bsk::Code::local, "libsodium cannot start"});
  const auto home = bsk::Home::find();
  if (line->only_check) {
    const auto plan = bsk::plan_start(home, line->given);
    return plan ? 0 : refuse(plan.error());
  }

  auto foothold = bsk::start_up(home, line->given);
  if (!foothold) return refuse(foothold.error());
  const std::string address = foothold->endpoints.front().text();
  bsk::EventLoop loop;
  bsk::Supervisor supervisor(loop, std::move(*foothold));
  if (const auto announced = supervisor.announce(); !announced) std::_Exit(refuse(announced.error()));
  if (line->detached) {
    say(bsk::kReadyLine);
    bsk::release_standard_error();
  } else {
    say(bsk::cat("listening on ", address, "; the log is in ", home.logs().string(), '\n'));
  }
  loop.run();
  // All that matters is on disk, and the callbacks that are still waiting should not run on the way out.
  std::_Exit(0);
}
