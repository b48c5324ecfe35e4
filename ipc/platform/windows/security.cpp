#include "ipc/platform/windows/win32.h"

#include <sddl.h>

namespace bsk::win32 {
namespace {

PSECURITY_DESCRIPTOR describe_owner_only() {
  HANDLE opened = nullptr;
  if (!::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &opened)) return nullptr;
  const auto facts = token_facts(handle_of(owned(opened)), TokenUser);
  if (facts.empty()) return nullptr;
  const std::string user = sid_text(reinterpret_cast<const TOKEN_USER*>(facts.data())->User.Sid);
  // P: nothing is inherited from the folder above. OICI: whatever is made inside inherits this.
  const std::wstring text = wide(cat("O:", user, "D:P(A;OICI;FA;;;", user, ')'));
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  ::ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &descriptor, nullptr);
  return descriptor;
}

// Each of these policies is one word of flags, and the lowest turns it on.
bool turn_on(PROCESS_MITIGATION_POLICY policy) {
  DWORD flags = 1;
  ::SetProcessMitigationPolicy(policy, &flags, sizeof flags);
  flags = 0;
  return ::GetProcessMitigationPolicy(::GetCurrentProcess(), policy, &flags, sizeof flags) && (flags & 1) != 0;
}

}  // namespace

SECURITY_ATTRIBUTES* owner_only() {
  static SECURITY_ATTRIBUTES attributes{sizeof attributes, describe_owner_only(), FALSE};
  if (attributes.lpSecurityDescriptor) return &attributes;
  ::SetLastError(ERROR_INVALID_OWNER);
  return nullptr;
}

std::vector<std::byte> token_facts(HANDLE token, TOKEN_INFORMATION_CLASS kind) {
  DWORD size = 0;
  ::GetTokenInformation(token, kind, nullptr, 0, &size);
  std::vector<std::byte> facts(size);
  if (!::GetTokenInformation(token, kind, facts.data(), size, &size)) facts.clear();
  return facts;
}

std::string sid_text(PSID sid) {
  wchar_t* text = nullptr;
  if (!::ConvertSidToStringSidW(sid, &text)) return {};
  std::string copy = narrow(text);
  ::LocalFree(text);
  return copy;
}

std::vector<std::string> apply_mitigations() {
  std::vector<std::string> layers;
  if (turn_on(ProcessDynamicCodePolicy)) layers.emplace_back("no_dynamic_code");
  if (turn_on(ProcessExtensionPointDisablePolicy)) layers.emplace_back("no_extension_points");
  if (turn_on(ProcessImageLoadPolicy)) layers.emplace_back("no_remote_images");
  return layers;
}

}  // namespace bsk::win32
