#include "supervisor/logs/rotating_file.h"

#include <map>

#include "ipc/text.h"
#include "ipc/time.h"

namespace bsk {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kFilesAtMost = 8;  // that one busy day is spread over
constexpr std::size_t kDaySize = 10;

std::string day_of(std::int64_t unix_ms) { return rfc3339(unix_ms).substr(0, kDaySize); }

struct Part {
  fs::path path;
  std::int64_t size;
};
// By day and number, so the oldest is first.
using Parts = std::map<std::pair<std::string, std::int64_t>, Part>;

Parts parts_in(const fs::path& folder, const std::string& stem) {
  Parts parts;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(stem + '.')) continue;
    const auto fields = split(name.substr(stem.size()), '.');
    const auto number = fields.size() == 1 ? 0 : parse_integer(fields.size() == 2 ? fields[1] : "");
    if (number && fields[0].size() == kDaySize && entry.is_regular_file(ignored))
      parts[{fields[0], *number}] = {entry.path(), static_cast<std::int64_t>(entry.file_size(ignored))};
  }
  return parts;
}

void prune(const Parts& parts, const std::string& oldest_day, std::int64_t room) {
  std::error_code ignored;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    room -= part->second.size;
    if (room < 0 || part->first.first < oldest_day) fs::remove(part->second.path, ignored);
  }
}

}  // namespace

void RotatingFile::keep(Retention retention) {
  retention_ = retention;
  file_ = {};
}

Status RotatingFile::append(std::string_view lines, std::int64_t now_ms) {
  if (!file_ || day_ != day_of(now_ms) || size_ >= retention_.bytes / kFilesAtMost)
    if (auto rotated = rotate(now_ms); !rotated) return rotated;
  size_ += static_cast<std::int64_t>(lines.size());
  return write_all(file_, lines);
}

Status RotatingFile::rotate(std::int64_t now_ms) {
  file_ = {};
  day_ = day_of(now_ms);
  const std::int64_t largest = retention_.bytes / kFilesAtMost;
  Parts parts = parts_in(folder_, stem_);
  std::int64_t number = 0;
  for (const auto& [key, part] : parts)
    if (key.first == day_) number = part.size < largest ? key.second : key.second + 1;
  const auto current = parts.extract({day_, number});
  size_ = current ? current.mapped().size : 0;
  prune(parts, day_of(now_ms - Millis{24h * (retention_.days - 1)}.count()), retention_.bytes - largest);

  auto opened = open_to_append(folder_ / (number == 0 ? cat(stem_, '.', day_) : cat(stem_, '.', day_, '.', number)));
  if (!opened) return opened.error();
  file_ = std::move(*opened);
  return kOk;
}

}  // namespace bsk
