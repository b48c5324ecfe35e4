// Help, written from the table of commands.
#pragma once

#include <string>

#include "cli/verbs/verb.h"

namespace bsk::cli {

Outcome run_help(Invocation& call);
std::string usage_of(const Verb& verb);
std::string example_of(const Verb& verb);

}  // namespace bsk::cli
