#include "cli/gateway/gateway.h"
#include "cli/output/errors.h"
#include "cli/output/format.h"
#include "ipc/text.h"

namespace bsk::cli {

Outcome run_token_create(Invocation& call) {
  Json params = Json::object({{"name", call.args["name"]}, {"role", call.args["role"]}});
  if (const Json& expires = call.args["expires"]; expires.is_string()) {
    const auto seconds = parse_duration(expires.text(), 1s).value_or(0s) / 1s;
    if (seconds < 1)
      return usage_error(cat("--expires must be a time such as 12h or 30d, not ", quoted(expires.text())));
    params.set("expires_in_secs", seconds);
  }
  return call.client.call("token.create", params);
}

Outcome run_token_list(Invocation& call) { return call.client.call("token.list"); }

Outcome run_token_revoke(Invocation& call) {
  return call.client.call("token.revoke", Json::object({{"name", call.args["name"]}}));
}

Outcome run_browser_forget(Invocation& call) {
  return call.client.call("browser.forget", Json::object({{"browser", call.args["browser"]}}));
}

Report show_tokens(const Json& result) {
  Json tokens =
      with_field(result["tokens"], "created", [](const Json& item) { return time_text(item["created_at_ms"]); });
  tokens = with_field(tokens, "expires", [](const Json& item) { return time_text(item["expires_at_ms"]); });
  const Json browsers =
      with_field(result["browsers"], "enrolled", [](const Json& item) { return time_text(item["enrolled_at_ms"]); });
  const std::string named = table_of(tokens,
                                     {{"NAME", "{name}"},
                                      {"ROLE", "{role}"},
                                      {"CREATED", "{created}"},
                                      {"EXPIRES", "{expires}[ (expired){?expired}]"}},
                                     "(no named tokens)");
  const std::string keyed = table_of(
      browsers, {{"BROWSER", "{instance_id}"}, {"LABEL", "{label}"}, {"TOKEN", "{token}"}, {"ENROLLED", "{enrolled}"}},
      "");
  return {cat(named, keyed.empty() ? "" : "\n", keyed)};
}

}  // namespace bsk::cli
