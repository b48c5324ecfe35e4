// What can be done to a page, through the extension or with X input.
#pragma once

#include "cli/helper/route/rung.h"

namespace bsk::cli::routes {

// Checks `{action, …}`, before anything is done.
Status check_action(const Json& action);
// A click, a key, typing or script.
bool is_write(const Json& action);
// An element's `index` has been turned into its `ref` by now.
Outcome act(const Rung& rung, const Json& action);

Error lacking_on_desktop(std::string_view what);

struct Sight {
  Picture picture;
  Size viewport;
};

Result<Sight> look(const Rung& rung);
// {title, text, viewport, elements}
Outcome read_state(const Rung& rung);

}  // namespace bsk::cli::routes
