#include "server/access/verifiers.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <fmt/format.h>
#include <stringprep.h>

#include "core/crypto.h"
#include "core/error.h"
#include "core/numeric/number.h"
#include "core/text.h"

namespace winnow {
namespace {

constexpr std::string_view kScramPrefix = "SCRAM-SHA-256$";
constexpr std::string_view kTokenVerifierPrefix = "sha256:";
/// Lets a scanner of secrets know one.
constexpr std::string_view kTokenPrefix = "winnow_";
/// A login on HTTP costs the server this many hashes.
constexpr int64_t kMostIterations = 1'000'000;

std::string hex_of(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) {
    hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return hex;
}

/// SASLprep. As in PostgreSQL's clients, a password that it refuses is taken as it is.
std::string normalize_password(std::string_view password) {
  std::string raw(password);
  char* prepared = nullptr;
  if (find_invalid_text(raw) != std::string_view::npos ||
      stringprep_profile(raw.c_str(), &prepared, "SASLprep", STRINGPREP_NO_UNASSIGNED) !=
          STRINGPREP_OK) {
    return raw;
  }
  const std::unique_ptr<char, void (*)(void*)> owner(prepared, std::free);
  return *prepared == '\0' ? raw : prepared;
}

std::string_view take_part(std::string_view& text, char end) {
  const std::string_view part = text.substr(0, text.find(end));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

bool is_token_verifier(std::string_view text) {
  return text.starts_with(kTokenVerifierPrefix) &&
         text.size() == kTokenVerifierPrefix.size() + 2 * crypto::kDigestBytes &&
         text.find_first_not_of(kHexDigits, kTokenVerifierPrefix.size()) == std::string_view::npos;
}

}  // namespace

PasswordVerifier PasswordVerifier::derive(std::string_view password, std::string salt,
                                          int iterations) {
  const std::string salted = crypto::pbkdf2_sha256(normalize_password(password), salt, iterations);
  return {iterations, std::move(salt), crypto::sha256(crypto::hmac_sha256(salted, "Client Key")),
          crypto::hmac_sha256(salted, "Server Key")};
}

std::optional<PasswordVerifier> PasswordVerifier::parse(std::string_view text) {
  if (!text.starts_with(kScramPrefix)) {
    return std::nullopt;
  }
  text.remove_prefix(kScramPrefix.size());
  const int64_t iterations = try_parse_integer(take_part(text, ':')).value_or(0);
  const PasswordVerifier verifier{static_cast<int>(iterations),
                                  crypto::from_base64(take_part(text, '$')).value_or(""),
                                  crypto::from_base64(take_part(text, ':')).value_or(""),
                                  crypto::from_base64(text).value_or("")};
  const bool is_valid = iterations > 0 && iterations <= kMostIterations && !verifier.salt.empty() &&
                        verifier.stored_key.size() == crypto::kDigestBytes &&
                        verifier.server_key.size() == crypto::kDigestBytes;
  return is_valid ? std::optional(verifier) : std::nullopt;
}

std::string PasswordVerifier::format() const {
  return fmt::format("{}{}:{}${}:{}", kScramPrefix, iterations, crypto::to_base64(salt),
                     crypto::to_base64(stored_key), crypto::to_base64(server_key));
}

bool PasswordVerifier::accepts(std::string_view password) const {
  return crypto::secrets_match(derive(password, salt, iterations).stored_key, stored_key);
}

PasswordVerifier find_password_verifier(std::span<const Account> accounts,
                                        std::string_view user_name) {
  const std::string seed =
      crypto::hmac_sha256(accounts.front().password + accounts.front().token, user_name);
  PasswordVerifier made_up{
      PasswordVerifier::kDefaultIterations, seed.substr(0, PasswordVerifier::kSaltBytes),
      crypto::random_bytes(crypto::kDigestBytes), crypto::random_bytes(crypto::kDigestBytes)};
  for (const Account& account : accounts) {
    if (account.user.name == user_name) {
      return PasswordVerifier::parse(account.password).value_or(made_up);
    }
  }
  return made_up;
}

std::string make_bearer_token() {
  return std::string(kTokenPrefix) + hex_of(crypto::random_bytes(crypto::kDigestBytes));
}

std::string token_verifier(std::string_view token) {
  return std::string(kTokenVerifierPrefix) + hex_of(crypto::sha256(token));
}

void require_verifiers(std::span<const Account> accounts) {
  for (const Account& account : accounts) {
    const auto refusal = [&](std::string_view key, std::string_view command) {
      return Error(
          sqlstate::kConfigFileError,
          "setting \"users\": the {} of user {} must be a verifier, which `winnow {}` makes", key,
          quote_for_message(account.user.name), command);
    };
    if (!account.password.empty() && !PasswordVerifier::parse(account.password)) {
      throw refusal("password", "passwd");
    }
    if (!account.token.empty() && !is_token_verifier(account.token)) {
      throw refusal("token", "token");
    }
  }
}

}  // namespace winnow
