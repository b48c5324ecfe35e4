#include "supervisor/platform/windows/restricted_token.h"

#include "ipc/crypto/secrets.h"
#include "ipc/platform/windows/win32.h"

#include <sddl.h>

#include <array>
#include <memory>

namespace bsk::win32 {
namespace {

using Allocated = std::unique_ptr<void, decltype(&::LocalFree)>;

// Each worker has its own, so that one cannot open another.
std::string new_identity() {
  return cat("S-1-0-", random_below(INT32_MAX), '-', random_below(INT32_MAX), '-', random_below(INT32_MAX));
}

struct WellKnownSid {
  explicit WellKnownSid(WELL_KNOWN_SID_TYPE kind) {
    DWORD size = bytes.size();
    ::CreateWellKnownSid(kind, nullptr, bytes.data(), &size);
  }
  SID_AND_ATTRIBUTES with(DWORD attributes = 0) { return {bytes.data(), attributes}; }

  alignas(SID) std::array<std::byte, SECURITY_MAX_SID_SIZE> bytes{};
};

File restricted_copy_of(HANDLE token, const std::string& identity) {
  PSID own = nullptr;
  if (!::ConvertStringSidToSidW(wide(identity).c_str(), &own)) return {};
  const Allocated owner(own, &::LocalFree);
  WellKnownSid administrators(WinBuiltinAdministratorsSid);
  WellKnownSid everyone(WinWorldSid);
  WellKnownSid users(WinBuiltinUsersSid);
  WellKnownSid restricted(WinRestrictedCodeSid);
  std::vector allowed{everyone.with(), users.with(), restricted.with(), SID_AND_ATTRIBUTES{own, 0}};
  // A process cannot start without its session's desktop and named objects, which are granted to the logon.
  const auto facts = token_facts(token, TokenGroups);
  if (facts.empty()) return {};
  const auto* groups = reinterpret_cast<const TOKEN_GROUPS*>(facts.data());
  for (const auto& group : std::span(groups->Groups, groups->GroupCount))
    if ((group.Attributes & SE_GROUP_LOGON_ID) != 0) allowed.push_back({group.Sid, 0});

  SID_AND_ATTRIBUTES denied = administrators.with();
  HANDLE copy = nullptr;
  ::CreateRestrictedToken(token, DISABLE_MAX_PRIVILEGE, 1, &denied, 0, nullptr, static_cast<DWORD>(allowed.size()),
                          allowed.data(), &copy);
  return owned(copy);
}

bool lower_integrity(HANDLE token) {
  WellKnownSid low(WinLowLabelSid);
  TOKEN_MANDATORY_LABEL label{low.with(SE_GROUP_INTEGRITY)};
  return ::SetTokenInformation(token, TokenIntegrityLevel, &label, sizeof label + ::GetLengthSid(label.Label.Sid));
}

// Access must be granted both to the user and to a restricting identity, even for what the worker has made itself.
bool admit_own_objects(HANDLE token, const std::string& identity) {
  const auto facts = token_facts(token, TokenUser);
  if (facts.empty()) return false;
  const std::string user = sid_text(reinterpret_cast<const TOKEN_USER*>(facts.data())->User.Sid);
  const std::wstring text = wide(cat("D:(A;;GA;;;SY)(A;;GA;;;", user, ")(A;;GA;;;", identity, ')'));
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (!::ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &descriptor, nullptr))
    return false;
  const Allocated owner(descriptor, &::LocalFree);
  TOKEN_DEFAULT_DACL list{};
  BOOL unused = FALSE;
  return ::GetSecurityDescriptorDacl(descriptor, &unused, &list.DefaultDacl, &unused) &&
         ::SetTokenInformation(token, TokenDefaultDacl, &list, sizeof list);
}

}  // namespace

Result<File> make_restricted_token() {
  constexpr DWORD kRights = TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_ASSIGN_PRIMARY | TOKEN_ADJUST_DEFAULT;
  HANDLE opened = nullptr;
  ::OpenProcessToken(::GetCurrentProcess(), kRights, &opened);
  const File own = owned(opened);
  const std::string identity = new_identity();
  File token = own ? restricted_copy_of(handle_of(own), identity) : File{};
  if (token && lower_integrity(handle_of(token)) && admit_own_objects(handle_of(token), identity)) return token;
  return failure("cannot make a restricted token for a worker");
}

}  // namespace bsk::win32
