#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "server/services.h"
#include "tests/fuzz/watchdog.h"
#include "tests/support/temporary_folder.h"

namespace winnow::fuzz {

/// Little memory, one thread, and no merges in the background.
Settings small_settings();

/// Runs statements that are parted by ";\n", each of which must succeed.
void run_script(Engine& engine, std::string_view script);

/// A server without its network, on the tables of tables.sql.
class Sandbox {
 public:
  explicit Sandbox(Patience patience);
  ~Sandbox();

  Engine& engine();
  Services services();
  /// For the client of one input.
  std::shared_ptr<Interruption> watch() { return watchdog_.watch(); }

  void set_users(std::vector<Account> users);
  bool has_committed();

  /// Call it after each input, once its sessions have ended. They must have given back their
  /// memory, and left a sound data folder. Their changes are then undone.
  void check_and_restore();

 private:
  struct Server;

  void start();

  Settings settings_ = small_settings();
  TemporaryFolder original_;
  Watchdog watchdog_;
  std::unique_ptr<Server> server_;
};

/// An admin whose password and token are thrown away.
Account account_with_lost_secrets(std::string name);

}  // namespace winnow::fuzz
