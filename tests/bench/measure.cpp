#include "tests/bench/measure.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace bsk::bench {
namespace {

void print_start(std::string_view name, double value, std::string_view unit) {
  std::printf("  %-44s %10.3f %-5s", std::string(name).c_str(), value, std::string(unit).c_str());
}

}  // namespace

double clock_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double Times::percentile(double percent) const {
  auto sorted = ms;
  std::ranges::sort(sorted);
  return sorted.at(static_cast<std::size_t>(static_cast<double>(sorted.size() - 1) * percent / 100));
}

std::vector<Times> time_in_turns(const std::vector<Job>& jobs, int turns, int streak) {
  std::vector<Times> times(jobs.size());
  for (int turn = 0; turn <= turns; ++turn) {
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      for (int run = 0; run < streak; ++run) {
        const double began = clock_ms();
        jobs[job]();
        if (turn > 0) times[job].ms.push_back(clock_ms() - began);
      }
    }
  }
  return times;
}

void print_heading(std::string_view text) { std::printf("\n%s\n", std::string(text).c_str()); }

void print_times(std::string_view name, const Times& times) {
  print_start(name, times.median(), "ms");
  std::printf(" p99 %.3f ms, n=%zu\n", times.percentile(99), times.ms.size());
}

void print_figure(std::string_view name, double value, std::string_view unit) {
  print_start(name, value, unit);
  std::printf("\n");
}

void print_against_target(std::string_view name, double value, std::string_view unit, double at_most) {
  print_start(name, value, unit);
  std::printf(" target %g: %s\n", at_most, value <= at_most ? "met" : "MISSED");
}

}  // namespace bsk::bench
