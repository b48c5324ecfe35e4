// `bsk install-skill`.
#pragma once

#include "cli/verbs/verb.h"

namespace bsk::cli {

Outcome run_install_skill(Invocation& call);
Report show_skill_installation(const Json& result);

}  // namespace bsk::cli
