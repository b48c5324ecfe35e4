#include "supervisor/stored.h"

#include "ipc/json/read.h"
#include "ipc/read_file.h"
#include "ipc/text.h"

namespace bsk {
namespace {
constexpr std::int64_t kFormatVersion = 1;
constexpr std::size_t kLargestStateFile = 64 << 20;
}  // namespace

Result<Json> load_state(const std::filesystem::path& path) {
  auto text = read_text_file(path, kLargestStateFile);
  if (!text) return text.error().reason() == "missing" ? Result<Json>(Json::object()) : text.error();
  auto state = parse_json(std::move(*text));
  if (!state)
    return Error{Code::local, cat(path.string(), " is damaged: ", state.error().message),
                 "restore it from a backup, or move it aside to begin without it"};
  if ((*state)["version"].integer() != kFormatVersion)
    return Error{Code::local, cat(path.string(), " is not in format version ", kFormatVersion),
                 "use the release of bsk that wrote it, or move it aside to begin without it"};
  return state;
}

Store store_at(std::filesystem::path path, Durability durability) {
  return [path = std::move(path), durability](Json state) {
    return replace_file(path, to_text(state.set("version", kFormatVersion)) + '\n', durability);
  };
}

}  // namespace bsk
