// Counts one browser's calls and estimates how long they take, in fixed memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace bsk {

class CallStats {
 public:
  void add(std::int64_t micros, bool failed);

  [[nodiscard]] std::int64_t calls() const { return calls_; }
  [[nodiscard]] std::int64_t errors() const { return errors_; }
  // Within 5% of the true value. Nothing before the first call.
  [[nodiscard]] std::optional<double> percentile_ms(int percent) const;

 private:
  static constexpr int kBucketsPerDoubling = 8;
  static constexpr int kDoublings = 38;

  std::array<std::uint32_t, kBucketsPerDoubling * kDoublings> buckets_{};
  std::int64_t calls_ = 0;
  std::int64_t errors_ = 0;
};

}  // namespace bsk
