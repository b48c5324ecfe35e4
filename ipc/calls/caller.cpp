#include "ipc/calls/caller.h"

#include "ipc/protocol.h"
#include "ipc/text.h"

namespace bsk {

Json Caller::to_json() const {
  return Json::object({{"token", token},
                       {"token_name", token_name},
                       {"agent", agent},
                       {"peer", peer},
                       {"owns_gateway", owns_gateway},
                       {"encrypted", encrypted},
                       {"seal", seal}});
}

Caller Caller::from_json(const Json& json) {
  return {.token = json["token"].text(),
          .token_name = json["token_name"].text(),
          .agent = json["agent"].text(),
          .peer = json["peer"].text(),
          .owns_gateway = json["owns_gateway"].is_true(),
          .encrypted = json["encrypted"].is_true(),
          .seal = json["seal"].text()};
}

SessionRecord SessionRecord::for_caller(const Caller& caller, const std::string& claimed_agent) {
  return {.token = caller.token,
          .agent = caller.agent.empty() ? claimed_agent : caller.agent,
          .peer = caller.peer,
          .encrypted = caller.encrypted,
          .from_unnamed_connection = caller.agent.empty()};
}

bool SessionRecord::belongs_to(const Caller& caller) const {
  return token == caller.token && (caller.agent.empty() ? from_unnamed_connection : agent == caller.agent);
}

Json SessionRecord::to_json() const {
  return Json::object({{"id", id},
                       {"token", token},
                       {"agent", agent},
                       {"peer", peer},
                       {"encrypted", encrypted},
                       {"from_unnamed_connection", from_unnamed_connection},
                       {"shared", shared},
                       {"default", is_default},
                       {"created_at_ms", created_at_ms},
                       {"agent_window_id", agent_window_id}});
}

SessionRecord SessionRecord::from_json(const Json& json) {
  return {.id = json["id"].text(),
          .token = json["token"].text(),
          .agent = json["agent"].text(),
          .peer = json["peer"].text(),
          .encrypted = json["encrypted"].is_true(),
          .from_unnamed_connection = json["from_unnamed_connection"].is_true(),
          .shared = json["shared"].is_true(),
          .is_default = json["default"].is_true(),
          .created_at_ms = json["created_at_ms"].integer().value_or(0),
          .agent_window_id = json["agent_window_id"].integer()};
}

bool is_plain_name(std::string_view name) { return name.size() <= kMaxNameBytes && printable(name) == name; }

}  // namespace bsk
