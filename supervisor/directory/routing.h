// Chooses the browser that a request is for.
#pragma once

#include "ipc/calls/call.h"
#include "supervisor/directory/directory.h"

namespace bsk {

struct Route {
  Result<const Browser*> browser;
  // The error stands only if no browser turns up in time.
  bool worth_waiting = false;
  // The id or label to remember, if the caller gave one.
  std::string chosen{};
};

// For session.start, session.stop, session.cancel and the command table's methods.
Route route(const Directory& directory, const Call& call);
// A paired agent is nobody on the local endpoint, so no private browser is its to use.
Route route_for_paired(const Directory& directory, const std::string& selector);

Error ambiguous_label(const std::string& label, const Json::Array& instance_ids);

}  // namespace bsk
