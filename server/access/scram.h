#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/access/verifiers.h"

namespace winnow {

/// The server's side of one SCRAM-SHA-256 exchange (RFC 5802 and 7677). Throws 08P01 for a message
/// that is malformed.
class ScramExchange {
 public:
  /// `certificate_hash` binds the exchange to its TLS channel, and is empty without one. `nonce` is
  /// printable, has no comma, and is never used again.
  ScramExchange(PasswordVerifier verifier, std::string certificate_hash, std::string nonce)
      : verifier_(std::move(verifier)),
        certificate_hash_(std::move(certificate_hash)),
        nonce_(std::move(nonce)) {}

  /// The best first.
  std::span<const std::string_view> mechanisms() const;

  /// Takes the client's first message, and gives the server's.
  std::string challenge(std::string_view mechanism, std::string_view message);
  bool has_challenged() const { return !transcript_.empty(); }

  /// Takes the client's last message, and gives the server's; or nothing if the password is wrong.
  std::optional<std::string> conclude(std::string_view message) const;

 private:
  /// Takes the header that says whether the client binds the channel.
  void agree_on_binding(std::string_view mechanism, std::string_view& message);

  PasswordVerifier verifier_;
  std::string certificate_hash_;
  std::string nonce_;    ///< The server's, and after the challenge both.
  std::string binding_;  ///< What the client must say that it saw.
  std::string transcript_;
};

}  // namespace winnow
