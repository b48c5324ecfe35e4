// libevent, behind owners that clean up after themselves.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "ipc/loop/scheduler.h"
#include "ipc/platform/socket.h"

struct event;
struct event_base;

namespace bsk {

class EventLoop {
 public:
  EventLoop();

  Scheduler& timers() { return timers_; }
  // Runs until stop().
  void run();
  void stop() { running_ = false; }

 private:
  friend class Watch;
  std::unique_ptr<event_base, void (*)(event_base*)> base_;
  Scheduler timers_;
  bool running_ = true;
};

// Calls back while a socket is ready, or when a signal arrives. The callback may destroy the Watch.
class Watch {
 public:
  // Starts out paused.
  Watch(EventLoop& loop, const Socket& socket, Direction direction, std::function<void()> on_ready);
  Watch(EventLoop& loop, int signal, std::function<void()> on_signal);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  void set_active(bool active);

 private:
  Watch(EventLoop& loop, std::intptr_t source, short kind, std::function<void()> callback);

  std::function<void()> callback_;
  event* event_;
  bool active_ = false;
};

}  // namespace bsk
