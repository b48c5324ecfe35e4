#include "ipc/commands/table.h"

#include <algorithm>
#include <array>

#include "ipc/commands/page_commands.h"
#include "ipc/commands/window_commands.h"

namespace bsk {
namespace {

template <std::size_t... Sizes>
constexpr auto join(const Command (&... groups)[Sizes]) {
  std::array<const Command*, (Sizes + ...)> rows{};
  std::size_t next = 0;
  for (const auto group : {std::span<const Command>{groups}...})
    for (const Command& command : group) rows.at(next++) = &command;
  return rows;
}

constexpr auto kRows = join(row::kPageCommands, row::kWindowCommands);

}  // namespace

std::span<const Command* const> all_commands() { return kRows; }

const Command* find_command(std::string_view method) {
  const auto* found = std::ranges::find(kRows, method, &Command::method);
  return found == kRows.end() ? nullptr : *found;
}

std::vector<std::string_view> choices_of(const Param& param) {
  std::vector<std::string_view> choices;
  for (auto rest = param.choices; !rest.empty();) {
    choices.push_back(rest.substr(0, rest.find('|')));
    rest.remove_prefix(std::min(rest.size(), choices.back().size() + 1));
  }
  return choices;
}

}  // namespace bsk
