#include "ipc/calls/stop_report.h"

#include <array>

namespace bsk {
namespace {
constexpr std::array<std::string_view, 4> kLists{"stopped", "failed", "returned_tab_ids", "return_failures"};
}

StopReport::StopReport(Reply reply) : reply_(std::move(reply)) {
  for (const auto name : kLists) lists_.set(name, Json::Array{});
}

StopReport::~StopReport() { reply_(std::move(lists_)); }

void StopReport::merge(const Json& part) {
  for (const auto name : kLists) {
    Json list = lists_.take(name);
    for (const Json& item : part[name].items()) list.push(item);
    lists_.set(name, std::move(list));
  }
}

void StopReport::add_failure(const std::string& session_id, const Error& error) {
  const auto failure =
      Json::object({{"session_id", session_id}, {"code", name_of(error.code)}, {"message", error.message}});
  merge(Json::object({{"failed", Json::Array{failure}}}));
}

}  // namespace bsk
