#pragma once

#include <cstdint>
#include <string>

#include "cli/output/console.h"
#include "cli/output/format.h"
#include "ipc/text.h"

namespace bsk::cli {

// How far a transfer is, on a terminal only. It leaves nothing behind.
class Progress {
 public:
  Progress(std::string_view name, std::int64_t total) : name_(shortened(name, kNameWidth)), total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { show_passing_line(""); }

  void reach(std::int64_t done) const {
    if (done < total_) show_passing_line(cat(name_, "  ", done * 100 / total_, "% of ", size_text(total_)));
  }

 private:
  static constexpr std::size_t kNameWidth = 40;

  std::string name_;
  std::int64_t total_;
};

}  // namespace bsk::cli
