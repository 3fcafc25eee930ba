#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "config/settings.h"

/// What the settings hold in place of secrets.
namespace winnow {

/// SCRAM-SHA-256's, in the form that PostgreSQL keeps in pg_authid.
struct PasswordVerifier {
  static constexpr int kDefaultIterations = 4096;
  static constexpr size_t kSaltBytes = 16;

  int iterations = kDefaultIterations;
  std::string salt;
  std::string stored_key;
  std::string server_key;

  static PasswordVerifier derive(std::string_view password, std::string salt, int iterations);
  static std::optional<PasswordVerifier> parse(std::string_view text);
  std::string format() const;

  bool accepts(std::string_view password) const;
};

/// The verifier of that user. Where there is none it is made up, so that a stranger cannot tell:
/// the same each time, and accepting nothing. There is at least one account, and all are valid.
PasswordVerifier find_password_verifier(std::span<const Account> accounts,
                                        std::string_view user_name);

std::string make_bearer_token();
/// A token has too many bits to be guessed, so one hash is enough.
std::string token_verifier(std::string_view token);

/// Throws F0000, without quoting it, for a password or a token that is no verifier.
void require_verifiers(std::span<const Account> accounts);

}  // namespace winnow
