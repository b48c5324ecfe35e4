#include "ipc/wire/bytes.h"

#include <utility>

namespace bsk {
namespace {
// An idle connection should not hold on to the room that its largest message needed.
constexpr std::size_t kLargestKeptStorage = 128 << 10;
}  // namespace

std::string& ByteQueue::tail() {
  if (start_ > size()) bytes_.erase(0, std::exchange(start_, 0));
  return bytes_;
}

void ByteQueue::push(std::string bytes) {
  if (empty())
    bytes_ = std::move(bytes);
  else
    tail() += bytes;
}

void ByteQueue::drop(std::size_t count) {
  start_ += count;
  if (!empty()) return;
  start_ = 0;
  bytes_.clear();
  if (bytes_.capacity() > kLargestKeptStorage) bytes_.shrink_to_fit();
}

std::string ByteQueue::take(std::size_t count) {
  if (start_ == 0 && count == bytes_.size()) return std::exchange(bytes_, {});
  std::string taken(view().substr(0, count));
  drop(count);
  return taken;
}

void append_number(std::string& out, std::uint64_t value, std::size_t width) {
  while (width-- > 0) out += static_cast<char>(value >> (8 * width));
}

std::uint64_t read_number(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = (value << 8U) | static_cast<unsigned char>(byte);
  return value;
}

void append_field(std::string& out, std::string_view field) {
  append_number(out, field.size(), kFieldSizeBytes);
  out += field;
}

std::string pack_fields(std::initializer_list<std::string_view> fields) {
  std::string packed;
  for (const auto field : fields) append_field(packed, field);
  return packed;
}

bool unpack_fields(std::string_view packed, std::span<std::string_view> fields) {
  for (auto& field : fields) {
    if (packed.size() < kFieldSizeBytes) return false;
    const auto size = read_number(packed.substr(0, kFieldSizeBytes));
    field = packed.substr(kFieldSizeBytes, size);
    if (field.size() != size) return false;
    packed.remove_prefix(kFieldSizeBytes + size);
  }
  return packed.empty();
}

}  // namespace bsk
