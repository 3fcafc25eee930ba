#include "config/accounts.h"

#include <algorithm>
#include <set>

#include <yaml-cpp/yaml.h>

#include "core/error.h"
#include "core/text.h"

namespace winnow {
namespace {

Error bad_account(std::string_view fault) {
  return Error(sqlstate::kConfigFileError, "{}", fault);
}

std::string text_of(const YAML::Node& value, std::string_view what) {
  if (value.Scalar().empty() || find_invalid_text(value.Scalar()) != std::string_view::npos) {
    throw bad_account(fmt::format("{} must be UTF-8 text that is not empty", what));
  }
  return value.Scalar();
}

Role role_of(const YAML::Node& value) {
  for (const Role role : {Role::kRead, Role::kIngest, Role::kAdmin}) {
    if (value.Scalar() == name_of(role)) {
      return role;
    }
  }
  throw bad_account("the role must be read, ingest or admin");
}

std::vector<std::string> tables_of(const YAML::Node& value) {
  if (!value.IsSequence()) {
    throw bad_account("tables must be a list, such as [logs, otel_*]");
  }
  std::vector<std::string> tables;
  for (const YAML::Node& table : value) {
    tables.push_back(text_of(table, "a table's name"));
  }
  return tables;
}

Account parse_account(const YAML::Node& entry) {
  if (!entry.IsMap()) {
    throw bad_account("it must have keys with values");
  }
  Account account;
  std::set<std::string> keys;
  for (const auto& member : entry) {
    const std::string key = member.first.Scalar();
    if (key == "name") {
      account.user.name = text_of(member.second, "the name");
    } else if (key == "role") {
      account.user.role = role_of(member.second);
    } else if (key == "tables") {
      account.user.tables = tables_of(member.second);
    } else if (key == "password") {
      account.password = text_of(member.second, "the password");
    } else if (key == "token") {
      account.token = text_of(member.second, "the token");
    } else {
      throw bad_account("it has a key other than name, password, token, role and tables");
    }
    if (!keys.insert(key).second) {
      throw bad_account(fmt::format("{} is given twice", key));
    }
  }

  if (!keys.contains("name") || !keys.contains("role")) {
    throw bad_account("it needs a name and a role");
  }
  if (account.password.empty() && account.token.empty()) {
    throw bad_account("it needs a password or a token");
  }
  return account;
}

void require_distinct(const Account& account, std::span<const Account> earlier) {
  for (const Account& other : earlier) {
    if (other.user.name == account.user.name) {
      throw bad_account(fmt::format("the name {} is taken", quote_for_message(other.user.name)));
    }
    if (!account.token.empty() && other.token == account.token) {
      throw bad_account(
          fmt::format("user {} has the same token", quote_for_message(other.user.name)));
    }
  }
}

YAML::Node load_list(std::string_view yaml) {
  const auto no_list = [] {
    return bad_account(
        "setting \"users\" must be a YAML list of {name, password, token, role, tables}, or []");
  };
  try {
    const YAML::Node list = YAML::Load(std::string(yaml));
    return list.IsSequence() ? list : throw no_list();
  } catch (const YAML::Exception&) {
    // Its message may quote a secret.
    throw no_list();
  }
}

}  // namespace

std::vector<Account> parse_accounts(std::string_view yaml) {
  std::vector<Account> accounts;
  for (const YAML::Node& entry : load_list(yaml)) {
    try {
      Account account = parse_account(entry);
      require_distinct(account, accounts);
      accounts.push_back(std::move(account));
    } catch (Error& error) {
      throw std::move(error).within(fmt::format("entry {} of \"users\"", accounts.size() + 1));
    }
  }
  return accounts;
}

std::string summarize_accounts(std::span<const Account> accounts) {
  return accounts.empty() ? "none" : fmt::format("{} configured", accounts.size());
}

}  // namespace winnow
