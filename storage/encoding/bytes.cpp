#include "storage/encoding/bytes.h"

#include "core/error.h"

namespace winnow {

void throw_damaged(const char* fault) {
  throw Error(sqlstate::kDataCorrupted, "{}", fault);
}

void put_varint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) {
    out += static_cast<char>(value | 0x80);
  }
  out += static_cast<char>(value);
}

void put_signed_varint(int64_t value, std::string& out) {
  put_varint(static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63), out);
}

void put_string(std::string_view bytes, std::string& out) {
  put_varint(bytes.size(), out);
  out += bytes;
}

uint64_t ByteReader::rest_of_varint(uint8_t first) {
  uint64_t value = first & 0x7FU;
  for (int shift = 7;; shift += 7) {
    require_intact(shift < 64, "a number is too long");
    const auto byte = fixed<uint8_t>();
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) {
      return value;
    }
  }
}

uint64_t ByteReader::varint(uint64_t largest) {
  const uint64_t value = varint();
  require_intact(value <= largest, "a number is out of range");
  return value;
}

int64_t ByteReader::signed_varint() {
  const uint64_t folded = varint();
  return static_cast<int64_t>(folded >> 1 ^ -(folded & 1));
}

}  // namespace winnow
