#include "ipc/platform/windows/win32.h"

#include <array>

namespace bsk::win32 {

std::wstring wide(std::string_view text) {
  std::wstring out(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  out.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, out.data(), size));
  return out;
}

std::string narrow(std::wstring_view text) {
  constexpr std::size_t kMostBytesPerUnit = 3;
  std::string out(text.size() * kMostBytesPerUnit, '\0');
  out.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), out.data(),
                                   static_cast<int>(out.size()), nullptr, nullptr));
  return out;
}

Error failure(std::string_view what, std::string hint, DWORD cause) {
  std::array<wchar_t, 512> text{};
  const DWORD size = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, cause, 0,
                                      text.data(), text.size(), nullptr);
  const std::string explanation = size > 0 ? narrow({text.data(), size}) : cat("error ", cause);
  return {Code::local, cat(what, ": ", explanation.substr(0, explanation.find_last_not_of(".\r\n ") + 1)),
          std::move(hint)};
}

}  // namespace bsk::win32
