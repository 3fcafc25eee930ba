#include "server/access/login.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/crypto.h"
#include "core/error.h"
#include "server/access/verifiers.h"

namespace winnow {

User find_user(const Settings& settings, const Login& login) {
  if (settings.users.empty()) {
    return {login.user_name};
  }
  const Account* account =
      login.is_verified ? find_account(settings.users, login.user_name) : nullptr;
  if (!account) {
    throw Error(sqlstate::kInvalidAuthorization,
                "the server's users have changed, and this login has lapsed");
  }
  return account->user;
}

const Account* find_account(std::span<const Account> accounts, std::string_view user_name) {
  const auto found = std::ranges::find_if(
      accounts, [&](const Account& each) { return each.user.name == user_name; });
  return found == accounts.end() ? nullptr : &*found;
}

const Account* find_account_of_token(std::span<const Account> accounts, std::string_view token) {
  const std::string verifier = token_verifier(token);
  const auto found = std::ranges::find_if(
      accounts, [&](const Account& each) { return crypto::secrets_match(each.token, verifier); });
  return found == accounts.end() ? nullptr : &*found;
}

PasswordChecker::PasswordChecker() : key_(crypto::random_bytes(crypto::kDigestBytes)) {}

bool PasswordChecker::accepts(std::span<const Account> accounts, const std::string& user_name,
                              std::string_view password) {
  const PasswordVerifier verifier = find_password_verifier(accounts, user_name);
  // With the verifier in it, so that a new password ends the old one.
  std::string hash = crypto::hmac_sha256(key_, verifier.stored_key + std::string(password));
  {
    const std::lock_guard lock(mutex_);
    const auto last = last_accepted_.find(user_name);
    if (last != last_accepted_.end() && crypto::secrets_match(last->second, hash)) {
      return true;
    }
  }
  if (!verifier.accepts(password)) {
    return false;
  }
  const std::lock_guard lock(mutex_);
  last_accepted_[user_name] = std::move(hash);
  return true;
}

void log_failed_login(std::span<const Account> accounts, std::string_view user_name,
                      std::string_view address) {
  spdlog::warn(
      "a login from {} failed, as {}", address,
      find_account(accounts, user_name) ? "user " + quote_for_message(user_name) : "no known user");
}

}  // namespace winnow
