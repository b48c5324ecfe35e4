// Everything that a worker says to the supervisor, kept within what the supervisor allows.
#pragma once

#include <deque>

#include "ipc/loop/channel.h"
#include "workers/sessions/sessions.h"

namespace bsk {

class SupervisorClient {
 public:
  SupervisorClient(Scheduler& timers, Channel& channel) : timers_(timers), channel_(channel) {}

  Registrar registrar();
  // The supervisor takes one such question at a time.
  void ask_gateway(std::string_view method, const Json& params, Reply reply);

  void charge(const Caller& caller, Reply reply);
  void report_tunnel_denial(const Caller& caller, std::string_view command);

  // Records leave in batches, so that a call does not wait for the supervisor to wake.
  void record(const Call& call, const Outcome& outcome, std::chrono::microseconds took);
  void hand_in_records();

 private:
  struct Question {
    std::string method;
    Json params;
    Reply reply;
  };
  void ask_next();

  Scheduler& timers_;
  Channel& channel_;
  std::deque<Question> questions_;
  Json::Array records_;
  std::int64_t records_lost_ = 0;
  Timer batch_;
  Instant handed_in_at_;
};

}  // namespace bsk
