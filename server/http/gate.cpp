#include "server/http/gate.h"

#include "core/crypto.h"
#include "core/text.h"
#include "server/http/url.h"
#include "server/network/loopback.h"

namespace winnow::http {

// A page can make its visitor's browser post a form here, which shows in Origin; load a URL, which
// shows in Sec-Fetch-Site; or point its own name at loopback, which shows in Host. Users stop only
// the last: a browser sends the password that it knows for this server whichever page asks, but it
// knows none under the page's name.
void Gate::require_no_foreign_page(const MessageHead& head, bool needs_login) const {
  const bool has_users = !services_.engine.settings()->users.empty();
  if (has_users && !needs_login) {
    return;
  }
  const auto refusal = [&](std::string_view field, std::string_view value) {
    return Error(sqlstate::kInsufficientPrivilege, "{} {} is foreign to this server", field,
                 quote_for_message(value))
        .with_hint(has_users ? "The pages of other sites may not use it."
                             : "A server without users answers only programs on its own machine.");
  };

  const std::string_view host = head.field("host").value_or("localhost");
  if (!has_users && !is_loopback(Authority::split(host).host)) {
    throw refusal("Host", host);
  }
  // A proxy in front of a server with users may have taken the TLS off.
  const auto is_own = [&](std::string_view origin) {
    return (!peer_.is_encrypted && equals_ignoring_case(origin, fmt::format("http://{}", host))) ||
           ((peer_.is_encrypted || has_users) &&
            equals_ignoring_case(origin, fmt::format("https://{}", host)));
  };
  if (const auto origin = head.field("origin"); origin && !is_own(*origin)) {
    throw refusal("Origin", *origin);
  }
  // A link from elsewhere may open what needs no login, the console above all: that runs nothing,
  // and the linking page cannot read it.
  const bool is_harmless_link = !needs_login && head.field("sec-fetch-dest") == "document";
  if (const auto site = head.field("sec-fetch-site");
      site && site != "same-origin" && site != "none" && !is_harmless_link) {
    throw refusal("Sec-Fetch-Site", *site);
  }
}

Client Gate::identify(const MessageHead& head) const {
  const std::shared_ptr<const Settings> settings = services_.engine.settings();
  require_encryption(peer_, settings->tls);
  const Login login = settings->users.empty()
                          ? Login()
                          : log_in(head.field("authorization").value_or(""), *settings);
  return {login, Protocol::kHttp, peer_.address, peer_.interruption};
}

void Gate::seat(const Client& client) {
  if (!seat_ || seat_->user_name() != client.login.user_name) {
    seat_.emplace(services_.seats, Protocol::kHttp, client.login.user_name,
                  services_.engine.settings()->limits);
  }
}

Login Gate::log_in(std::string_view authorization, const Settings& settings) const {
  const std::string_view scheme = authorization.substr(0, authorization.find(' '));
  const std::string_view credentials = trim(authorization.substr(scheme.size()));
  std::string user_name;

  if (equals_ignoring_case(scheme, "bearer")) {
    if (const Account* account = find_account_of_token(settings.users, credentials)) {
      return {account->user.name, /*is_verified=*/true};
    }
  } else if (equals_ignoring_case(scheme, "basic")) {
    const std::string pair = crypto::from_base64(credentials).value_or("");
    user_name = pair.substr(0, pair.find(':'));
    const std::string_view secret =
        std::string_view(pair).substr(std::min(user_name.size() + 1, pair.size()));
    // Some shippers can send only a name and a password, so a token will do for that.
    const Account* of_token = find_account_of_token(settings.users, secret);
    if ((of_token && of_token->user.name == user_name) ||
        services_.passwords.accepts(settings.users, user_name, secret)) {
      return {user_name, /*is_verified=*/true};
    }
  } else {
    throw Error(sqlstate::kInvalidAuthorization, "this server requires a login")
        .with_hint(
            "Send a bearer token, or a name and a password by Basic authentication. The commands "
            "of winnow send WINNOW_TOKEN.");
  }

  log_failed_login(settings.users, user_name, peer_.address);
  throw Error(sqlstate::kInvalidPassword, "the name, password or token is wrong");
}

}  // namespace winnow::http
