// What every part of a running supervisor works with.
#pragma once

#include "ipc/loop/event_loop.h"
#include "supervisor/access/keyring.h"
#include "supervisor/directory/directory.h"
#include "supervisor/logs/journal.h"
#include "supervisor/settings/settings.h"

namespace bsk {

struct Core {
  EventLoop& loop;
  Settings settings;
  Keyring keyring;
  Journal journal;
  Directory directory{};
  bool help_is_off = false;

  [[nodiscard]] Scheduler& timers() const { return loop.timers(); }
};

}  // namespace bsk
