#pragma once

#include "cli/verbs/verb.h"

namespace bsk::cli {

// Runs a browser until it ends or this process is asked to, and then clears away what it used. `announce` is called
// once the browser has registered.
Status keep_browser(Invocation& call, const Reply& announce);

}  // namespace bsk::cli
