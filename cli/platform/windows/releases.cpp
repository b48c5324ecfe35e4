#include "cli/platform/releases.h"

#include <vector>

#include "ipc/platform/process.h"
#include "ipc/text.h"

namespace bsk::cli {
namespace {

namespace fs = std::filesystem;

using Move = std::pair<fs::path, fs::path>;

std::vector<fs::path> files_under(const fs::path& folder, std::error_code& failure) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator at(folder, failure); !failure && at != end(at); at.increment(failure))
    if (!at->is_directory(failure)) files.push_back(at->path().lexically_relative(folder));
  return files;
}

}  // namespace

std::string_view release_system() { return "windows"; }

// A tar from elsewhere on PATH may not read a zip.
std::string release_unpacker() { return cat(environment_value("SystemRoot").value_or(""), "\\System32\\tar.exe"); }

// Windows renames a running program, but not the folder that holds it. So this goes file by file, and back on failure.
Status exchange_folders(const fs::path& one, const fs::path& other) {
  const fs::path aside = cat(other.string(), ".aside");
  std::error_code failure;
  std::vector<Move> done;
  for (const auto& [from, to] : {Move{one, aside}, Move{other, one}, Move{aside, other}}) {
    for (const fs::path& file : failure ? std::vector<fs::path>{} : files_under(from, failure)) {
      if (!failure) create_directories((to / file).parent_path(), failure);
      if (!failure) rename(from / file, to / file, failure);
      if (!failure) done.emplace_back(from / file, to / file);
    }
  }
  if (!failure) return kOk;
  std::error_code ignored;
  for (; !done.empty(); done.pop_back()) rename(done.back().second, done.back().first, ignored);
  return Error{Code::local, cat("cannot swap the files of ", one.string(), ": ", failure.message()),
               "run `bsk browser stop --all` and `bsk daemon stop`, and try again"};
}

}  // namespace bsk::cli
