#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// The primitives of every file format: see docs/formats/README.md.
namespace winnow {

[[noreturn]] void throw_damaged(const char* fault);

/// Throws XX001 unless `condition` holds. The caller that knows the file adds its name.
inline void require_intact(bool condition, const char* fault) {
  if (!condition) [[unlikely]] {
    throw_damaged(fault);
  }
}

template <typename T>
void put_fixed(T value, std::string& out) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(value));
}
void put_varint(uint64_t value, std::string& out);
void put_signed_varint(int64_t value, std::string& out);
void put_string(std::string_view bytes, std::string& out);

/// Reads what the put functions wrote. It never reads past its bytes, whatever they hold.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view bytes(size_t count) {
    require_intact(count <= rest_.size(), "it ends too soon");
    const std::string_view taken(rest_.begin(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint64_t varint() {
    const auto first = fixed<uint8_t>();
    return first < 0x80 ? first : rest_of_varint(first);
  }
  /// A varint that may be no more than `largest`.
  uint64_t varint(uint64_t largest);
  int64_t signed_varint();
  std::string_view string() { return bytes(varint()); }

  template <typename T>
  T fixed() {
    T value;
    bytes(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
    return value;
  }

 private:
  uint64_t rest_of_varint(uint8_t first);

  std::string_view rest_;
};

}  // namespace winnow
