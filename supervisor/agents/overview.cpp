#include "supervisor/agents/overview.h"

#include <algorithm>

#include "supervisor/directory/listings.h"

namespace bsk {
namespace {

std::int64_t seconds(Instant::duration length) { return std::chrono::floor<std::chrono::seconds>(length).count(); }

Json array_of(const auto& items) { return Json::Array(items.begin(), items.end()); }

}  // namespace

void Overview::answer(const std::string& method, const Json& params, Reply reply) {
  if (method == "system.status") {
    next_round_.push_back(std::move(reply));
    if (this_round_.empty()) gather_reports();
    return;
  }
  const auto turn = std::make_shared<Timer>();
  *turn = core_.timers().after(0ms, [this, turn, method, id = params["session_id"].text(), reply = std::move(reply)] {
    if (method == "browser.list") return reply(Json().set("browsers", list_browsers(core_.directory)));
    if (method == "session.list") return reply(Json().set("sessions", list_sessions(core_.directory)));
    reply(Json(core_.directory.host_of(id) != nullptr));
  });
}

void Overview::gather_reports() {
  this_round_ = std::exchange(next_round_, {});
  const auto end_round = [this] {
    ++round_;
    const Outcome current = status();
    for (const Reply& reply : std::vector(this_round_)) reply(current);
    this_round_.clear();
    if (!next_round_.empty()) gather_reports();
  };
  round_limit_ = core_.timers().after(kReportWait, end_round);
  const auto waiting = when_all_let_go([this, end_round, round = round_] {
    if (round == round_) round_limit_ = core_.timers().after(0ms, end_round);
  });
  for (const auto& [instance_id, berth] : fleet_.berths())
    if (berth.worker) berth.worker->ask_for_report([waiting] {});
}

Json Overview::status() const {
  Json status = facts_;
  status.set("uptime_secs", seconds(core_.timers().now() - started_))
      .set("browsers", list_browsers(core_.directory))
      .set("sessions", list_sessions(core_.directory))
      .set("version_skew_browsers", list_version_skew(core_.directory))
      .set("workers", workers())
      .set("confinement", Json::object({{"supervisor", array_of(confinement_)}, {"workers", worker_confinement()}}))
      .set("crashes", array_of(fleet_.crashes()))
      .set("refusals", core_.journal.refusal_counts());
  return status;
}

Json Overview::workers() const {
  Json::Array listed;
  for (const auto& [instance_id, berth] : fleet_.berths()) {
    if (!berth.worker) continue;
    const Browser& browser = core_.directory.browsers().at(instance_id);
    const Usage usage = usage_of(berth.worker->pid);
    listed.push_back(Json::object({{"pid", berth.worker->pid},
                                   {"instance_id", instance_id},
                                   {"label", browser.hello.label},
                                   {"peer", browser.peer},
                                   {"uptime_secs", seconds(core_.timers().now() - berth.worker->started)},
                                   {"restarts", berth.restarts},
                                   {"rss_bytes", usage.rss_bytes},
                                   {"cpu_ms", usage.cpu_ms},
                                   {"sessions", browser.sessions.size()},
                                   {"in_flight", berth.worker->in_flight},
                                   {"calls", berth.stats.calls()},
                                   {"errors", berth.stats.errors()},
                                   {"p50_ms", berth.stats.percentile_ms(50)},
                                   {"p99_ms", berth.stats.percentile_ms(99)},
                                   {"connected", browser.connected},
                                   {"encrypted", browser.encrypted}}));
  }
  return listed;
}

// Only what every worker has reported, and the file rules that they inherit.
Json Overview::worker_confinement() const {
  std::optional<std::vector<std::string>> common;
  for (const auto& [instance_id, berth] : fleet_.berths()) {
    if (!berth.worker || berth.worker->confinement.empty()) continue;
    const auto& layers = berth.worker->confinement;
    if (!common) common = layers;
    std::erase_if(*common, [&](const auto& layer) { return std::ranges::count(layers, layer) == 0; });
  }
  if (common && std::ranges::count(confinement_, "landlock") > 0) common->emplace_back("landlock");
  return array_of(common.value_or(std::vector<std::string>{}));
}

}  // namespace bsk
