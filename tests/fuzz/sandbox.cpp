#include "tests/fuzz/sandbox.h"

#include "server/access/verifiers.h"
#include "storage/checking/verification.h"
#include "tests/fuzz/finding.h"
#include "tests/support/test_database.h"

namespace winnow::fuzz {
namespace {

/// Metrics keep a series for each table's name, even if its writes never commit.
constexpr size_t kMostInputsPerServer = 2000;

/// std::filesystem::copy fails when libFuzzer's alarm interrupts it.
void copy_folder(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::filesystem::create_directory(to);
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(from)) {
    if (const std::filesystem::path copy = to / entry.path().filename(); entry.is_directory()) {
      copy_folder(entry.path(), copy);
    } else {
      write_file(copy, read_file(entry.path()));
    }
  }
}

}  // namespace

Settings small_settings() {
  Settings settings = settings_without_merges();
  settings.threads = 1;
  settings.max_server_memory = size_t{64} << 20;
  settings.max_query_memory = size_t{16} << 20;
  settings.query_history_size = 4;
  settings.storage.block_rows = 4;
  settings.runtime_filter.num_bits = 1 << 10;
  settings.runtime_filter.expected_num_items = 100;
  return settings;
}

void run_script(Engine& engine, std::string_view script) {
  Session session(engine);
  while (!script.empty()) {
    const std::string_view sql = take_until(script, ";\n");
    if (const Outcome outcome = run_statement(session, sql); outcome.error) {
      throw Error(*outcome.error).within(sql);
    }
  }
}

struct Sandbox::Server {
  TemporaryFolder folder;
  Metrics metrics;
  Seats seats;
  PasswordChecker passwords;
  std::optional<Engine> engine;
  uint64_t first_commit = 0;
  size_t input_count = 0;
};

Sandbox::Sandbox(Patience patience) : watchdog_(patience) {
  settings_.data_dir = original_.path();
  {
    Engine engine(settings_, nullptr);
    run_script(engine, read_file(WINNOW_SOURCE_DIR "/tests/fuzz/tables.sql"));
  }
  start();
}

Sandbox::~Sandbox() = default;

void Sandbox::start() {
  server_ = std::make_unique<Server>();
  settings_.data_dir = server_->folder.path();
  copy_folder(original_.path(), settings_.data_dir);
  server_->engine.emplace(settings_, &server_->metrics);
  server_->first_commit = engine().database().snapshot()->commit_number;
}

Engine& Sandbox::engine() {
  return *server_->engine;
}

Services Sandbox::services() {
  return {engine(), server_->metrics, server_->seats, server_->passwords};
}

void Sandbox::set_users(std::vector<Account> users) {
  settings_.users = std::move(users);
  engine().replace_settings(settings_);
}

bool Sandbox::has_committed() {
  return engine().database().snapshot()->commit_number != server_->first_commit;
}

void Sandbox::check_and_restore() {
  if (!has_committed() && ++server_->input_count < kMostInputsPerServer) {
    expect(engine().memory().used_bytes() == 0, "memory is still charged to the server");
    return;
  }
  server_->engine.reset();
  for (const std::string& fault : verify_data_folder(settings_.data_dir).faults) {
    report_finding("the data folder is not sound", fault);
  }
  start();
}

Account account_with_lost_secrets(std::string name) {
  return {{std::move(name)},
          PasswordVerifier::derive(make_bearer_token(), "salt", /*iterations=*/1).format(),
          token_verifier(make_bearer_token())};
}

}  // namespace winnow::fuzz
