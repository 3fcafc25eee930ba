#include "server/cli/secret_commands.h"

#include <iostream>
#include <string>

#include <fmt/format.h>
#include <termios.h>
#include <unistd.h>

#include "core/crypto.h"
#include "core/error.h"
#include "server/access/verifiers.h"

namespace winnow {
namespace {

std::string read_secret_line() {
  std::string line;
  std::getline(std::cin, line);
  if (line.ends_with('\r')) {
    line.pop_back();
  }
  return line;
}

std::string ask_without_echo(std::string_view prompt) {
  termios usual{};
  ::tcgetattr(STDIN_FILENO, &usual);
  termios silent = usual;
  silent.c_lflag &= ~ECHO;
  ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &silent);
  fmt::print(stderr, "{}", prompt);
  std::string answer = read_secret_line();
  ::tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  fmt::print(stderr, "\n");
  return answer;
}

/// On standard error, so that a script gets the value alone.
void explain_to_person(std::string_view text) {
  if (::isatty(STDOUT_FILENO) != 0) {
    fmt::print(stderr, "{}\n", text);
  }
}

}  // namespace

void run_passwd() {
  const bool is_typed = ::isatty(STDIN_FILENO) != 0;
  const std::string password = is_typed ? ask_without_echo("Password: ") : read_secret_line();
  if (password.empty() || password.find('\0') != std::string::npos) {
    throw Error(sqlstate::kInvalidPassword, "the password is empty, or has a NUL in it")
        .with_hint("Type it when asked, or send it as a line on standard input.");
  }
  if (is_typed && ask_without_echo("Again: ") != password) {
    throw Error(sqlstate::kInvalidPassword, "the two passwords differ");
  }

  const PasswordVerifier verifier =
      PasswordVerifier::derive(password, crypto::random_bytes(PasswordVerifier::kSaltBytes),
                               PasswordVerifier::kDefaultIterations);
  explain_to_person("The user's `password` in the settings:");
  fmt::print("{}\n", verifier.format());
}

void run_token() {
  const std::string token = make_bearer_token();
  explain_to_person("The token, for the client. It cannot be shown again:");
  fmt::print("{}\n", token);
  explain_to_person("The user's `token` in the settings:");
  fmt::print("{}\n", token_verifier(token));
}

}  // namespace winnow
