#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "config/settings.h"

namespace winnow {

/// Who a client says that it is.
struct Login {
  std::string user_name = "winnow";
  bool is_verified = false;  ///< Not so on a server without users.
};

/// The user as the settings have them now, so that a reload reaches open connections. Without
/// users, everyone is an admin. Throws 28000 for a login that the settings no longer admit.
User find_user(const Settings& settings, const Login& login);

/// Null if there is none.
const Account* find_account(std::span<const Account> accounts, std::string_view user_name);
const Account* find_account_of_token(std::span<const Account> accounts, std::string_view token);

/// Checks passwords that come in the clear. That is slow by design and HTTP asks at each request,
/// so it remembers a keyed hash of each user's last good one. Thread-safe.
class PasswordChecker {
 public:
  PasswordChecker();

  bool accepts(std::span<const Account> accounts, const std::string& user_name,
               std::string_view password);

 private:
  const std::string key_;
  std::mutex mutex_;
  std::map<std::string, std::string> last_accepted_;  ///< Guarded by mutex_.
};

/// Names the user only if there is such a one: people type passwords where the name belongs.
void log_failed_login(std::span<const Account> accounts, std::string_view user_name,
                      std::string_view address);

}  // namespace winnow
