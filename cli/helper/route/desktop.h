// A disposable desktop: Xvfb and a headed browser inside bubblewrap, seen and driven from outside it.
#pragma once

#include <string>
#include <vector>

#include "cli/browser/launched.h"
#include "cli/helper/route/picture.h"
#include "ipc/platform/files.h"
#include "ipc/platform/process.h"

namespace bsk::cli::routes {

inline constexpr Size kDesktopSize{1280, 800};

struct Desktop {
  Launched place;
  std::int64_t display = 0;

  // The browser shares the network, and with it X's abstract sockets, so the number must be one that nobody serves.
  static std::int64_t unused_display();
  // Installs them where it may, and otherwise says how to.
  static Status ensure_programs();

  // Turns the launch of a browser into that of a desktop with the browser on it.
  [[nodiscard]] Status enclose(Launch& browser) const;
  [[nodiscard]] Result<Picture> capture() const;
  // Runs xdotool. Text to type goes in `input`, which no list of processes shows.
  [[nodiscard]] Status drive(const std::vector<std::string>& words, std::string input = {}) const;
};

}  // namespace bsk::cli::routes
