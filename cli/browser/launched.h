// A browser that bsk has launched, as it lies under BSK_HOME/browsers.
#pragma once

#include <filesystem>
#include <string>

#include "cli/client/route.h"
#include "cli/verbs/verb.h"

namespace bsk::cli {

struct Launched {
  std::filesystem::path folder;

  static Launched with_label(std::string_view label);

  // Its keeper holds this. It lies outside the folder, which comes and goes under it.
  [[nodiscard]] std::filesystem::path lock() const { return folder.string() + ".lock"; }
  // {version, label, keeper_pid, pid, profile, instance_id?}
  [[nodiscard]] std::filesystem::path record() const { return folder / "browser.json"; }
  [[nodiscard]] std::filesystem::path extension() const { return folder / "extension"; }
  [[nodiscard]] std::filesystem::path temporary_profile() const { return folder / "profile"; }
  [[nodiscard]] std::filesystem::path log() const { return folder / "browser.log"; }

  // With the lock held: ends a browser whose keeper has died, withdraws its key and removes the folder.
  [[nodiscard]] Status clear_away(const Route& route) const;
};

std::string profile_flag(const std::filesystem::path& profile);

Outcome run_browser_stop(Invocation& call);

}  // namespace bsk::cli
