// Settings as they were written, each with the place that it came from, so that an error can point there.
#pragma once

#include <map>
#include <string>

#include "ipc/result.h"

namespace bsk {

struct Setting {
  std::string value;
  std::string source;
};
// By the names of kStartFlags.
using Given = std::map<std::string, Setting, std::less<>>;

inline constexpr std::string_view kSettingsFile = "gateway.toml";
Result<Given> parse_settings_file(std::string_view text);

struct CommandLine {
  Given given;  // flags and environment
  bool only_check = false;
  bool detached = false;
};
// Takes the tokens out of the environment as it reads them.
Result<CommandLine> read_command_line(int argc, char** argv);

}  // namespace bsk
