#include "ipc/loop/scheduler.h"

namespace bsk {

Timer::~Timer() {
  // The action may own other timers, so it is destroyed only after it has left the map.
  if (scheduler_) scheduler_->actions_.extract(slot_);
}

bool Timer::is_pending() const { return scheduler_ != nullptr && scheduler_->actions_.contains(slot_); }

Timer Scheduler::after(Millis delay, std::function<void()> action) {
  const Timer::Slot slot{now() + delay, ++made_};
  actions_.emplace(slot, std::move(action));
  return {*this, slot};
}

std::optional<Instant> Scheduler::next_due() const {
  if (actions_.empty()) return std::nullopt;
  return actions_.begin()->first.first;
}

void Scheduler::run_due() {
  const Instant moment = now();
  while (!actions_.empty() && actions_.begin()->first.first <= moment) actions_.extract(actions_.begin()).mapped()();
}

}  // namespace bsk
