#include "cli/helper/launch.h"

#include "cli/files.h"
#include "cli/hand_over.h"
#include "cli/helper/keeper.h"
#include "cli/output/console.h"
#include "cli/platform/interrupts.h"
#include "cli/platform/processes.h"
#include "cli/run.h"
#include "ipc/wire/frame.h"

namespace bsk::cli {
namespace {

// Marks the detached keeper, which answers with one frame on its stdout.
constexpr std::string_view kDetached = "detached";

Outcome keep_detached(Invocation& call) {
  bool has_answered = false;
  const auto answer = [&](const Outcome& outcome) {
    // A launcher that has gone needs no answer.
    if (!std::exchange(has_answered, true)) static_cast<void>(print(response_text("launch", outcome) + '\n'));
  };
  if (const Status kept = keep_browser(call, answer); !kept) answer(kept.error());
  return Json();
}

Outcome keep_in_foreground(Invocation& call) {
  const Status kept = keep_browser(
      call, [&](const Outcome& outcome) { present(call.verb, outcome, format_for(call.verb, call.args)); });
  return kept ? Outcome(Json()) : kept.error();
}

// In a frame, a failure on this machine goes by the name of protocol_error.
Error as_local(Error error) {
  if (error.code == Code::protocol_error) error.code = Code::local;
  return error;
}

Outcome start_keeper(Invocation& call) {
  auto pipe = make_pipe();
  if (!pipe) return pipe.error();
  Launch launch = helper_launch(call.verb, call.args.set(kDetached, true));
  launch.handles = {Launch::kNullDevice, pipe->writing.native()};
  launch.detached = true;
  const auto keeper = start_process(launch);
  if (!keeper) return keeper.error();
  pipe->writing = {};

  const auto line = LineReader(pipe->reading).next();
  if (!line) {
    ask_to_end(*keeper);
    reap(*keeper);
    return line.error();
  }
  const auto frame = parse_frame(line->value_or(""));
  if (frame) return frame->outcome ? frame->outcome : as_local(frame->outcome.error());
  return Error{Code::local, "the browser's keeper died",
               "clear up with `bsk browser stop --all`, and try --foreground"};
}

}  // namespace

Outcome run_browser_launch(Invocation& call) {
  survive_closed_pipes();
  if (call.args.has(kDetached)) return keep_detached(call);
  return call.args.has("foreground") ? keep_in_foreground(call) : start_keeper(call);
}

}  // namespace bsk::cli
