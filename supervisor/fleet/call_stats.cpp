#include "supervisor/fleet/call_stats.h"

#include <algorithm>
#include <cmath>

namespace bsk {

void CallStats::add(std::int64_t micros, bool failed) {
  const auto bucket =
      std::lround(std::log2(static_cast<double>(std::max<std::int64_t>(micros, 1))) * kBucketsPerDoubling);
  ++buckets_.at(std::min(static_cast<std::size_t>(bucket), buckets_.size() - 1));
  ++calls_;
  if (failed) ++errors_;
}

std::optional<double> CallStats::percentile_ms(int percent) const {
  std::int64_t seen = 0;
  for (std::size_t bucket = 0; calls_ > 0 && bucket < buckets_.size(); ++bucket) {
    seen += buckets_.at(bucket);
    if (seen * 100 >= calls_ * percent)
      return std::round(std::exp2(static_cast<double>(bucket) / kBucketsPerDoubling)) / 1000;
  }
  return std::nullopt;
}

}  // namespace bsk
