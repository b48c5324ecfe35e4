// Whether an extension that has shown a token may be the browser that it claims to be.
#pragma once

#include "supervisor/access/keyring.h"
#include "supervisor/directory/directory.h"
#include "supervisor/greeting/greeting.h"

namespace bsk {

// Stores the key that a browser offers at its first contact. Gives whether the browser now has a key of its own.
// `known` is the directory's entry for the claimed id, if there is one.
Result<bool> claim_instance(Keyring& keyring, const Browser* known, const BrowserGreeting& greeting);

}  // namespace bsk
