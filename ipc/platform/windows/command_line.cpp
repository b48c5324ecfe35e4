#include "ipc/platform/windows/command_line.h"

#include "ipc/platform/windows/win32.h"

namespace bsk::win32 {
namespace {

// Backslashes are special only before a quote, the closing one included.
std::string as_argument(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) return word;
  std::string out = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') out.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    out += letter;
  }
  return out.append(backslashes, '\\') + '"';
}

struct IgnoringCase {
  bool operator()(const std::wstring& one, const std::wstring& other) const {
    return ::CompareStringOrdinal(one.c_str(), -1, other.c_str(), -1, TRUE) == CSTR_LESS_THAN;
  }
};
using Variables = std::map<std::wstring, std::wstring, IgnoringCase>;

Variables own_variables() {
  Variables variables;
  wchar_t* block = ::GetEnvironmentStringsW();
  for (std::wstring_view entry = block; !entry.empty(); entry = entry.data() + entry.size() + 1) {
    // The names that hold each drive's working folder begin with the sign.
    const auto sign = entry.find(L'=', 1);
    if (sign != entry.npos) variables.emplace(entry.substr(0, sign), entry.substr(sign + 1));
  }
  ::FreeEnvironmentStringsW(block);
  return variables;
}

}  // namespace

std::wstring command_line_for(const Launch& launch) {
  std::vector words{as_argument(launch.program.string())};
  for (const auto& argument : launch.arguments) words.push_back(as_argument(argument));
  return wide(join(words, " "));
}

std::wstring environment_for(const Launch& launch) {
  Variables variables = own_variables();
  // Winsock cannot start without this one.
  if (!launch.inherits_environment) variables = {{L"SystemRoot", variables[L"SystemRoot"]}};
  for (const auto& [name, value] : launch.environment) variables[wide(name)] = wide(value);
  std::wstring block;
  for (const auto& [name, value] : variables) block += name + L'=' + value + L'\0';
  return block;
}

}  // namespace bsk::win32
