#pragma once

#include "ipc/platform/process.h"
#include "ipc/platform/socket.h"

namespace bsk {

// Starts workers with their channel and nothing else: no environment, and no other descriptor.
class WorkerLauncher {
 public:
  // Holds the program open, so that an upgrade on disk neither breaks nor changes a running gateway.
  static Result<WorkerLauncher> open();

  struct Launched {
    Pid pid;
    Socket channel;
  };
  [[nodiscard]] Result<Launched> launch(const std::string& instance_id) const;
  [[nodiscard]] const File& program() const { return program_; }

 private:
  WorkerLauncher(std::filesystem::path path, File program) : path_(std::move(path)), program_(std::move(program)) {}

  std::filesystem::path path_;
  File program_;
};

}  // namespace bsk
