#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace winnow {

/// An IPv4 or IPv6 address with the length of its network prefix.
///
/// In a vector it is held encoded, in a form that sorts bytewise as PostgreSQL sorts inet: the
/// family (4 or 6), the network, the prefix length and, only if it has bits past the prefix, the
/// address. An IPv4 host takes six bytes.
struct Inet {
  using Address = std::array<uint8_t, 16>;

  bool is_v6 = false;
  uint8_t prefix_bits = 0;
  Address address{};  ///< IPv4 uses the first four bytes.

  static std::optional<Inet> parse(std::string_view text);
  static Inet decode(std::string_view bytes);

  std::string encode() const;
  /// The address, and the prefix length unless it is a single host's.
  void format(std::string& out) const;
  void format_address(std::string& out) const;

  size_t address_bytes() const { return is_v6 ? 16 : 4; }
  /// Whether `other` is this network or lies within it.
  bool contains_or_equals(const Inet& other) const;
};

}  // namespace winnow
