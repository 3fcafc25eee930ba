#include "core/jsonb/jsonb_container.h"

#include <cstring>

namespace winnow {
namespace {

size_t total_bytes(std::span<const std::string_view> parts) {
  size_t total = 0;
  for (const std::string_view part : parts) {
    total += part.size();
  }
  return total;
}

size_t width_for(size_t content_bytes) {
  return content_bytes <= UINT8_MAX ? 1 : content_bytes <= UINT16_MAX ? 2 : 4;
}

}  // namespace

JsonbContainer::JsonbContainer(Jsonb::Kind kind, std::span<const std::string_view> keys,
                               std::span<const std::string_view> children)
    : kind_(kind),
      keys_(keys),
      children_(children),
      content_bytes_(total_bytes(keys) + total_bytes(children)),
      width_(width_for(content_bytes_)) {}

template <typename Number>
void JsonbContainer::write_with(char* out) const {
  char* const content = out + (1 + keys_.size() + children_.size()) * sizeof(Number);
  const auto add_to_header = [&out](size_t value) {
    const auto number = static_cast<Number>(value);
    std::memcpy(out, &number, sizeof(number));
    out += sizeof(number);
  };
  add_to_header(children_.size());
  size_t end = 0;
  for (const std::span<const std::string_view> parts : {keys_, children_}) {
    for (const std::string_view part : parts) {
      end += part.copy(content + end, part.size());
      add_to_header(end);
    }
  }
}

void JsonbContainer::write(char* out) const {
  *out++ = static_cast<char>(static_cast<size_t>(kind_) | width_ << Jsonb::kDetailShift);
  switch (width_) {
    case sizeof(uint8_t):
      return write_with<uint8_t>(out);
    case sizeof(uint16_t):
      return write_with<uint16_t>(out);
    default:
      return write_with<uint32_t>(out);
  }
}

}  // namespace winnow
