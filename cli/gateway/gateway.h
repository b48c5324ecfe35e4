// Running and showing the commands for sessions and for the gateway itself.
#pragma once

#include "cli/client/client.h"
#include "cli/verbs/verb.h"

namespace bsk::cli {

Outcome start_session(Client& client, const Json& args);
Outcome stop_sessions(Client& client, const Json& params);
Outcome run_session_start(Invocation& call);
Outcome run_session_stop(Invocation& call);
Outcome run_session_cancel(Invocation& call);
Outcome run_session_list(Invocation& call);
Report show_stopped(const Json& result);
Report show_sessions(const Json& result);

Outcome run_daemon_start(Invocation& call);
Outcome run_daemon_stop(Invocation& call);
Outcome run_daemon_restart(Invocation& call);
Outcome run_daemon_check(Invocation& call);
Outcome run_daemon_reload(Invocation& call);
Report show_reload(const Json& result);

Outcome run_status(Invocation& call);
Outcome status_for_doctor(Client& client);
Outcome run_daemon_status(Invocation& call);
Outcome run_browsers(Invocation& call);
Report show_status(const Json& result);
Report show_browsers(const Json& result);
std::string prometheus_text(const Json& status);

Outcome run_token_create(Invocation& call);
Outcome run_token_list(Invocation& call);
Outcome run_token_revoke(Invocation& call);
Outcome run_browser_forget(Invocation& call);
Report show_tokens(const Json& result);

Outcome run_logs(Invocation& call);
Outcome run_audit(Invocation& call);
Report show_audit(const Json& result);

}  // namespace bsk::cli
