// Byte queues and big-endian numbers, for the codecs.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace bsk {

class ByteQueue {
 public:
  [[nodiscard]] std::string_view view() const { return std::string_view{bytes_}.substr(start_); }
  [[nodiscard]] std::size_t size() const { return bytes_.size() - start_; }
  [[nodiscard]] bool empty() const { return size() == 0; }

  // The storage, to append to.
  std::string& tail();
  // Takes the string over if the queue is empty.
  void push(std::string bytes);
  void drop(std::size_t count);
  // Gives the storage away if nothing else is in it.
  std::string take(std::size_t count);

 private:
  std::string bytes_;
  std::size_t start_ = 0;
};

void append_number(std::string& out, std::uint64_t value, std::size_t width);
std::uint64_t read_number(std::string_view bytes);

// A field is its size and then its bytes.
inline constexpr std::size_t kFieldSizeBytes = 4;
void append_field(std::string& out, std::string_view field);
std::string pack_fields(std::initializer_list<std::string_view> fields);
// False unless the bytes are exactly that many fields.
[[nodiscard]] bool unpack_fields(std::string_view packed, std::span<std::string_view> fields);

}  // namespace bsk
