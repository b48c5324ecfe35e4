// The result of session.stop and session.stop_all, gathered from several sessions or several workers.
#pragma once

#include <memory>
#include <string>

#include "ipc/result.h"

namespace bsk {

// Answers when the last holder lets go of it.
class StopReport {
 public:
  explicit StopReport(Reply reply);
  StopReport(const StopReport&) = delete;
  StopReport& operator=(const StopReport&) = delete;
  ~StopReport();

  // Takes in whichever of the report's lists `part` has.
  void merge(const Json& part);
  void add_failure(const std::string& session_id, const Error& error);

 private:
  Reply reply_;
  Json lists_;
};

}  // namespace bsk
