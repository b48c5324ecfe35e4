#include "cli/browser/launched.h"

#include "cli/client/client.h"
#include "cli/files.h"
#include "cli/output/errors.h"
#include "cli/platform/processes.h"
#include "cli/waiting.h"
#include "ipc/home.h"
#include "ipc/text.h"

namespace bsk::cli {
namespace {

namespace fs = std::filesystem;

constexpr Millis kEndWait = 5s;
constexpr Millis kKeeperWait = 30s;

fs::path launched_folder() { return Home::find().root / "browsers"; }

Json record_of(const Launched& browser) {
  const auto record = read_json_file(browser.record());
  return record ? *record : Json();
}

bool runs(Pid pid, std::string_view words) { return command_line_of(pid).find(words) != std::string::npos; }

void end_orphan(const Json& record) {
  const Pid pid = record["pid"].integer().value_or(0);
  const auto has_gone = [&] { return !runs(pid, profile_flag(record["profile"].text())); };
  for (const auto signal : {ask_browser_to_quit, force_to_end}) {
    if (!record.has("profile") || has_gone()) return;
    signal(pid);
    wait_until(kEndWait, has_gone);
  }
}

void tell_keeper(const Launched& browser) {
  const Pid keeper = record_of(browser)["keeper_pid"].integer().value_or(0);
  if (is_locked(browser.lock()) && runs(keeper, "bsk-helper browser launch")) ask_to_end(keeper);
}

std::string label_of(const Launched& browser) { return from_hex(browser.folder.filename().string()).value_or(""); }

}  // namespace

// In hex, because a label may hold what a file's name may not.
Launched Launched::with_label(std::string_view label) { return {launched_folder() / to_hex(label)}; }

std::string profile_flag(const fs::path& profile) { return cat("--user-data-dir=", profile.string()); }

Status Launched::clear_away(const Route& route) const {
  const Json kept = record_of(*this);
  end_orphan(kept);
  if (kept.has("instance_id")) {
    // Without a daemon the key stays listed, but its only copy goes with the folder.
    Client client(Route{.agent_id = route.agent_id});
    static_cast<void>(client.call("browser.forget", Json::object({{"browser", kept["instance_id"]}})));
  }
  // The browser's last processes may still be writing.
  if (wait_until(kEndWait, [&] { return discard(folder); })) return kOk;
  return Error{Code::local, cat("cannot remove ", folder.string()), "delete that folder"};
}

Outcome run_browser_stop(Invocation& call) {
  const Json& label = call.args["label"];
  if (label.is_string() == call.args.has("all"))
    return usage_error("give a label or --all", "see `bsk help browser stop`");
  std::vector<Launched> chosen;
  for (const fs::path& entry : entries_of(launched_folder())) {
    const Launched browser{entry};
    if (!label_of(browser).empty() && (label.is_null() || label_of(browser) == label.text())) chosen.push_back(browser);
  }
  if (chosen.empty() && label.is_string())
    return Error{Code::not_found, cat("bsk has launched no browser with the label ", quoted(label.text())),
                 "`bsk browsers` lists the labels; only a browser from `bsk browser launch` can be stopped"};

  for (const Launched& browser : chosen) tell_keeper(browser);
  Json stopped = Json::Array{};
  for (const Launched& browser : chosen) {
    const auto lock = wait_for_lock(browser.lock(), kKeeperWait);
    if (!lock) return Error{Code::local, cat("the browser ", quoted(label_of(browser)), " did not stop"), "try again"};
    if (const auto cleared = browser.clear_away(call.client.route()); !cleared) return cleared.error();
    stopped.push(label_of(browser));
  }
  return Json::object({{"stopped", stopped}});
}

}  // namespace bsk::cli
