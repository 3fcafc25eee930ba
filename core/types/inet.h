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
  /// Reads a cidr, in which IPv4 may leave out octets, and the prefix length as well. The address
  /// may have bits past the prefix, which a cidr may not.
  static std::optional<Inet> parse_network(std::string_view text);
  static Inet decode(std::string_view bytes);

  std::string encode() const;
  /// The address, and the prefix length unless it is a single host's.
  void format(std::string& out) const;
  void format_address(std::string& out) const;
  /// As a cidr is written: always with the prefix length.
  void format_with_prefix(std::string& out) const;

  size_t address_bytes() const { return is_v6 ? 16 : 4; }
  size_t address_bits() const { return address_bytes() * 8; }
  /// The same with no bits past the prefix.
  Inet network() const;
  /// Throws 22P02 if there are such bits.
  const Inet& require_network() const;
  /// Whether `other` is this network or lies within it.
  bool contains_or_equals(const Inet& other) const;
};

}  // namespace winnow
