#include "server/serve.h"

#include <csignal>
#include <memory>

#include <pthread.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "config/units.h"
#include "core/version.h"
#include "server/http/http_conversation.h"
#include "server/log.h"
#include "server/network/loopback.h"
#include "server/network/network.h"
#include "server/postgres/postgres_conversation.h"
#include "server/services.h"

namespace winnow {
namespace {

/// Threads inherit the mask, so these signals wait until the main thread asks for one.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
    sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

int wait_for_signal(const sigset_t& signals) {
  int number = 0;
  sigwait(&signals, &number);
  return number;
}

/// The usual soft limit of 1,024 is soon reached by partition files and connections together.
void raise_descriptor_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }
}

Settings adopt(LoadedSettings loaded) {
  set_log_level(loaded.settings.log_level);
  for (const std::string& warning : loaded.warnings) {
    spdlog::warn("{}", warning);
  }
  return std::move(loaded.settings);
}

void reload(Engine& engine, const SettingSources& sources) {
  try {
    engine.replace_settings(adopt(reload_settings(sources, *engine.settings())));
    spdlog::info("reloaded the settings");
  } catch (const Error& error) {
    spdlog::error("keeping the old settings: {}", error.message());
  }
}

void require_loopback(const std::string& address) {
  if (!is_loopback(address)) {
    throw Error(sqlstate::kConfigFileError,
                "setting \"listen\" must be a loopback address, since there are no users and "
                "anyone who can connect may read and write, not {}",
                quote_for_message(address));
  }
}

void run_network(const Services& services, const SettingSources& sources, const sigset_t& signals) {
  const std::shared_ptr<const Settings> settings = services.engine.settings();
  Network network(services.engine.pool());
  const std::string postgres_address = network.listen(settings->listen, settings->pg_port, [&] {
    return std::make_unique<postgres::PostgresConversation>(services);
  });
  const std::string http_address = network.listen(settings->listen, settings->http_port, [&] {
    return std::make_unique<http::HttpConversation>(services);
  });
  network.start();
  spdlog::info("listening for PostgreSQL on {}", postgres_address);
  spdlog::info("listening for HTTP on {}", http_address);

  while (wait_for_signal(signals) == SIGHUP) {
    reload(services.engine, sources);
  }

  const std::chrono::milliseconds timeout = services.engine.settings()->drain_timeout;
  spdlog::info("draining for up to {}", format_duration(timeout));
  if (!network.drain(timeout)) {
    spdlog::warn("ending the statements and uploads that outlasted drain_timeout");
    services.sessions.shut_down();
  }
}

}  // namespace

void serve(const SettingSources& sources) {
  const sigset_t signals = block_signals();
  // A log that nobody reads any more, or a file past its size limit, is an error and not the end.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  raise_descriptor_limit();

  const Settings settings = adopt(load_settings(sources));
  require_loopback(settings.listen);
  spdlog::info("Winnow {} is opening {}", kVersion, settings.data_dir);

  Metrics metrics;
  SessionRegistry sessions;
  Engine engine(settings, &metrics);
  run_network({engine, sessions, metrics}, sources, signals);
  spdlog::info("stopped");
}

}  // namespace winnow
