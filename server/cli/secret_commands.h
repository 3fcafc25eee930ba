#pragma once

namespace winnow {

/// Prints the verifier of a password, which it asks for at a terminal, and otherwise takes from
/// the first line of standard input.
void run_passwd();

/// Prints a new token, and on the next line its verifier.
void run_token();

}  // namespace winnow
