#include "cli/helper/launch.h"

#include "cli/helper/detached.h"
#include "cli/helper/keeper.h"
#include "cli/platform/interrupts.h"
#include "cli/run.h"

namespace bsk::cli {
namespace {

Outcome keep_in_foreground(Invocation& call) {
  survive_closed_pipes();
  const Status kept = keep_browser(
      call, [&](const Outcome& outcome) { present(call.verb, outcome, format_for(call.verb, call.args)); });
  return kept ? Outcome(Json()) : kept.error();
}

}  // namespace

Outcome run_browser_launch(Invocation& call) {
  if (is_detached(call.args)) return keep_detached([&](const Reply& announce) { return keep_browser(call, announce); });
  if (call.args.has("foreground")) return keep_in_foreground(call);
  return start_detached(
      call.verb, call.args,
      {Code::local, "the browser's keeper died", "clear up with `bsk browser stop --all`, and try --foreground"});
}

}  // namespace bsk::cli
