#include "supervisor/settings/settings.h"

#include <algorithm>

#include "ipc/platform/files.h"
#include "ipc/policy/hosts.h"
#include "ipc/protocol.h"
#include "ipc/read_file.h"
#include "ipc/text.h"

namespace bsk {
namespace {

constexpr std::size_t kLargestSettingsFile = 1 << 20;
constexpr std::size_t kShortestTokenOffLoopback = 16;
constexpr std::string_view kTokenHint = "make one with `bsk token create NAME --role ";

// Reads one setting after another, and keeps the first mistake.
class Reader {
 public:
  Reader(Given given, std::filesystem::path folder) : given_(std::move(given)), folder_(std::move(folder)) {}

  std::optional<Error> mistake;

  bool toggle(std::string_view name) { return text(name) == "true"; }

  std::optional<std::string> text(std::string_view name) {
    const auto found = given_.find(name);
    if (found == given_.end()) return std::nullopt;
    if (trimmed(found->second.value).empty()) refuse(name, "is empty");
    return std::string(trimmed(found->second.value));
  }

  std::optional<std::int64_t> number(std::string_view name, std::int64_t least, std::int64_t most) {
    return parsed(name, cat("a whole number from ", least, " to ", most), [&](const std::string& value) {
      const auto count = parse_integer(value);
      return count >= least && count <= most ? count : std::nullopt;
    });
  }

  std::optional<Millis> duration(std::string_view name) {
    return parsed(name, "a duration such as 90s or 5m", [](const std::string& value) {
      const auto length = parse_duration(value, 1s);
      return length > 0ms ? length : std::nullopt;
    });
  }

  std::optional<IpAddress> address(std::string_view name) { return parsed(name, "an IP address", &IpAddress::parse); }

  std::filesystem::path path(std::string_view name) {
    const auto value = text(name);
    return value ? folder_ / *value : std::filesystem::path{};
  }

  std::vector<Cidr> networks(std::string_view name) {
    std::vector<Cidr> networks;
    for (const auto& entry : list(name)) {
      if (const auto network = Cidr::parse(entry))
        networks.push_back(*network);
      else
        refuse(name, cat("has ", quoted(entry), ", which is not a network such as 192.168.1.0/24"));
    }
    return networks;
  }

  std::vector<std::string> hosts(std::string_view name) {
    std::vector<std::string> hosts;
    for (const auto& entry : list(name)) {
      if (const auto host = read_domain_pattern(entry))
        hosts.push_back(*host);
      else
        refuse(name, cat("has ", quoted(entry), ", which is not a host name such as gateway.lan"));
    }
    return hosts;
  }

  // `in_use` is null at a start.
  std::string token(const std::string& name, Settings& settings, const std::string* in_use) {
    const auto file = path(name + "-file");
    if (file.empty()) return text(name).value_or("");
    settings.token_files.push_back(file);
    const auto token = read_token_file(file);
    // A confined supervisor cannot read a file that is root's, or that has been replaced since it started.
    if (!token && in_use && token.error().reason() != "missing" && !open_to_read(file)) {
      settings.out_of_reach.push_back(name + "-file");
      return *in_use;
    }
    if (!token) refuse(name + "-file", cat("cannot be used: ", token.error().message));
    return token ? *token : "";
  }

 private:
  std::vector<std::string> list(std::string_view name) {
    auto value = text(name);
    if (!value) return {};
    std::ranges::replace_if(
        *value, [](char letter) { return letter == ' ' || letter == '\n'; }, ',');
    auto entries = split(*value, ',');
    if (entries.empty()) refuse(name, "is empty");
    return entries;
  }

  template <typename Parse>
  std::invoke_result_t<Parse, std::string> parsed(std::string_view name, std::string_view wanted, Parse parse) {
    const auto value = text(name);
    if (!value) return std::nullopt;
    const auto result = parse(*value);
    if (!result) refuse(name, cat("is ", quoted(*value), ", which is not ", wanted));
    return result;
  }

  void refuse(std::string_view name, std::string_view why) {
    if (!mistake)
      mistake = {Code::local, cat(given_.find(name)->second.source, ' ', why), "see `bsk daemon start --help`"};
  }

  Given given_;
  std::filesystem::path folder_;
};

Result<Given> combine(const std::filesystem::path& folder, Given flags) {
  const auto text = read_text_file(folder / kSettingsFile, kLargestSettingsFile);
  if (!text && text.error().reason() != "missing") return text.error();
  auto file = parse_settings_file(text ? *text : "");
  if (!file) return file;
  for (const std::string token : {"agent-token", "extension-token"}) {
    if (file->contains(token) && file->contains(token + "-file"))
      return Error{Code::local, cat(file->at(token).source, " is set as well as ", token, "-file"), "keep one of them"};
    if (flags.contains(token)) file->erase(token + "-file");
  }
  flags.merge(*file);
  return flags;
}

}  // namespace

std::vector<std::string> Binding::changes_from(const Binding& running) const {
  std::vector<std::string> names;
  if (listen != running.listen) names.emplace_back("listen");
  if (port != running.port) names.emplace_back("port");
  if (agent_port != running.agent_port) names.emplace_back("agent-port");
  if (gateway != running.gateway) names.emplace_back("gateway");
  if (user != running.user) names.emplace_back("user");
  if (system_socket != running.system_socket) names.emplace_back("system-socket");
  return names;
}

Result<Settings> load_settings(const std::filesystem::path& folder, const Given& flags, const Settings* running) {
  auto given = combine(folder, flags);
  if (!given) return given.error();
  Reader read(std::move(*given), folder);
  Settings settings;
  settings.binding = {.listen = read.address("listen"),
                      .port = static_cast<std::uint16_t>(read.number("port", 0, UINT16_MAX).value_or(kDefaultPort)),
                      .agent_port = read.number("agent-port", 0, UINT16_MAX),
                      .gateway = read.toggle("gateway"),
                      .user = read.text("user").value_or(""),
                      .system_socket = read.text("system-socket").value_or("")};
  settings.networks = read.networks("lan-cidr");
  settings.allowed_addresses = read.networks("allow-address");
  settings.http_hosts = read.hosts("http-host");
  settings.agent_token = read.token("agent-token", settings, running ? &running->agent_token : nullptr);
  settings.extension_token = read.token("extension-token", settings, running ? &running->extension_token : nullptr);
  settings.require_encryption = read.toggle("require-encryption");
  settings.session_idle = read.duration("session-idle").value_or(5min);
  settings.daemon_idle = read.duration("daemon-idle").value_or(10min);
  settings.max_workers = static_cast<std::size_t>(read.number("max-workers", 1, 65536).value_or(1024));
  settings.max_sessions_per_agent =
      static_cast<std::size_t>(read.number("max-sessions-per-agent", 1, 65536).value_or(64));
  settings.log_days = read.number("log-days", 1, 36500).value_or(30);
  settings.log_bytes = read.number("log-size", 1, 1 << 20).value_or(256) << 20;
  if (read.mistake) return *read.mistake;
  return settings;
}

Status check_interlocks(const Settings& settings, const IpAddress& listen, NamedTokens named) {
  if (settings.binding.agent_port && settings.agent_token.empty() && !named.agent)
    return Error{Code::local, "--agent-port needs an agent token",
                 cat("give --agent-token-file, or ", kTokenHint, "agent`")};
  if (listen.is_loopback()) return kOk;
  if (settings.extension_token.empty() && !named.extension)
    return Error{Code::local, cat("listening on ", listen.text(), " needs an extension token"),
                 cat("give --extension-token-file, or ", kTokenHint, "extension`")};
  for (const auto& [role, token] :
       {std::pair{"agent", &settings.agent_token}, {"extension", &settings.extension_token}})
    if (!token->empty() && token->size() < kShortestTokenOffLoopback)
      return Error{Code::local,
                   cat("the ", role, " token has fewer than ", kShortestTokenOffLoopback,
                       " characters, which is too few off loopback"),
                   cat(kTokenHint, role, '`')};
  return kOk;
}

}  // namespace bsk
