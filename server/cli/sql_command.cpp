#include "server/cli/sql_command.h"

#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

#include "server/cli/table_layout.h"
#include "server/json.h"
#include "server/printable.h"

namespace winnow {
namespace {

void print_table(HttpPost& request) {
  const Json answer = Json::parse_object(request.finish());
  if (const Json* notices = answer.find("notices")) {
    for (const Json& notice : notices->items) {
      fmt::print(stderr, "{}\n",
                 printable(notice.at("severity").text + ": " + notice.at("message").text));
    }
  }
  fmt::print("{}", lay_out_answer(answer));
}

/// A value could otherwise command the terminal. Only tabs and line feeds are left to act.
void print_to_terminal(HttpPost& request) {
  std::string field;
  request.finish([&](std::string_view piece) {
    for (const char c : piece) {
      if (c == '\n' || c == '\t') {
        fmt::print("{}{}", printable(field), c);
        field.clear();
      } else {
        field += c;
      }
    }
  });
}

}  // namespace

void run_sql(const ServerAddress& server, const SqlOptions& options) {
  const bool is_table = options.format == "table";
  HttpPost request(server, "/query?format=" + (is_table ? "json" : options.format), "text/plain");
  request.send("", options.sql);
  if (is_table) {
    print_table(request);
  } else if (::isatty(STDOUT_FILENO) != 0) {
    print_to_terminal(request);
  } else {
    request.finish([](std::string_view piece) { fmt::print("{}", piece); });
  }
}

}  // namespace winnow
