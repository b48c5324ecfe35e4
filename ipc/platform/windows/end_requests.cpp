// Windows has no signals. Ctrl-C comes from the console, and another process asks through a named event.
#include <atomic>

#include "ipc/platform/windows/win32.h"

namespace bsk::win32 {
namespace {

std::atomic<unsigned> requests{0};
// Never destroyed: a request may come while the process exits.
const std::function<bool()>* listener = nullptr;

std::wstring event_name(Pid pid) { return wide(cat("Local\\bsk-end-", pid)); }

bool announce() {
  ++requests;
  return (*listener)();
}

BOOL WINAPI on_console_event(DWORD event) {
  if (!announce()) return FALSE;
  // For the other events the process ends when this returns. The system limits the wait.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) ::Sleep(INFINITE);
  return TRUE;
}

void CALLBACK on_named_event(void* /*context*/, BOOLEAN /*timed_out*/) { announce(); }

}  // namespace

void on_end_request(std::function<bool()> callback) {
  listener = new std::function(std::move(callback));
  ::SetConsoleCtrlHandler(on_console_event, TRUE);
  HANDLE waiting = nullptr;
  if (HANDLE event = ::CreateEventW(nullptr, FALSE, FALSE, event_name(own_pid()).c_str()))
    ::RegisterWaitForSingleObject(&waiting, event, on_named_event, nullptr, INFINITE, WT_EXECUTEDEFAULT);
}

bool request_end(Pid pid) {
  const File event = owned(::OpenEventW(EVENT_MODIFY_STATE, FALSE, event_name(pid).c_str()));
  return event && ::SetEvent(handle_of(event));
}

unsigned end_requests() { return requests; }

}  // namespace bsk::win32
