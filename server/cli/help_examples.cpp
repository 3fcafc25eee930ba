#include "server/cli/help_examples.h"

#include <algorithm>
#include <array>

#include "core/error.h"

namespace winnow {
namespace {

struct CommandExamples {
  std::string_view command;
  std::string_view text;
};

constexpr auto kExamples = std::to_array<CommandExamples>({
    {"", R"x(Examples:
  winnow serve
  winnow load logs app.jsonl
  winnow sql "SELECT * FROM find_id('ord-4711')"
  winnow backup nightly

The console is at http://127.0.0.1:8477/, and `psql -h 127.0.0.1 -p 5477 winnow` is a shell.
`winnow COMMAND --help` has a command's options.)x"},
    {"serve", R"(Examples:
  winnow serve
  winnow serve --config winnow.yaml
  winnow serve --data-dir data --set partition_bloom.false_rate_pct=1)"},
    {"sql", R"(Examples:
  winnow sql "SELECT * FROM logs WHERE trace_id = '7476cf8a4baa5dc087b341d690d7a28a'"
  winnow sql --format csv "SELECT service, count(*) FROM logs GROUP BY 1" > counts.csv)"},
    {"load", R"(Examples:
  winnow load logs app.jsonl
  winnow load customers customers.csv --dry-run
  winnow load customers customers.csv --replace --type id=text
  cat app.jsonl | winnow load logs - --on-error keep)"},
    {"inspect", R"(Examples:
  winnow inspect winnow-data/partitions/0000000002)"},
    {"check", R"(Examples:
  winnow check winnow-data
  winnow check winnow-data --find ada@example.org)"},
    {"backup", R"(Examples:
  winnow backup nightly
  cp -al nightly last-night && winnow backup nightly)"},
    {"restore", R"(Examples:
  winnow restore nightly --data-dir restored)"},
    {"migrate", R"(Examples:
  winnow migrate winnow-data --config cluster.yaml)"},
    {"passwd", R"(Examples:
  winnow passwd < password.txt)"},
    {"token", R"(Examples:
  winnow token)"},
});

}  // namespace

std::string_view examples_of(std::string_view command) {
  const auto* found = std::ranges::find(kExamples, command, &CommandExamples::command);
  WINNOW_CHECK(found != kExamples.end());
  return found->text;
}

}  // namespace winnow
