// Lines in files named STEM.YYYY-MM-DD, then STEM.YYYY-MM-DD.1 and so on as a day's file fills.
#pragma once

#include <filesystem>
#include <string>

#include "ipc/platform/files.h"

namespace bsk {

struct Retention {
  std::int64_t days;
  std::int64_t bytes;
};

class RotatingFile {
 public:
  RotatingFile(std::filesystem::path folder, std::string stem) : folder_(std::move(folder)), stem_(std::move(stem)) {}

  // Applies from the next line on.
  void keep(Retention retention);
  Status append(std::string_view lines, std::int64_t now_ms);

 private:
  Status rotate(std::int64_t now_ms);

  std::filesystem::path folder_;
  std::string stem_;
  Retention retention_{1, 1 << 20};
  File file_;
  std::string day_;
  std::int64_t size_ = 0;
};

}  // namespace bsk
