#include "server/serve.h"

#include <csignal>
#include <functional>
#include <memory>
#include <mutex>

#include <pthread.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "config/units.h"
#include "core/version.h"
#include "server/access/verifiers.h"
#include "server/http/http_conversation.h"
#include "server/log.h"
#include "server/network/loopback.h"
#include "server/network/network.h"
#include "server/network/tls_conversation.h"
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

/// Settings that are fit to serve with, and the certificate that they name.
struct Configuration {
  Settings settings;
  std::shared_ptr<const TlsContext> tls;  ///< Null without one.
};

/// Changes nothing, and throws, if they are not fit.
Configuration adopt(LoadedSettings loaded) {
  const Settings& settings = loaded.settings;
  require_verifiers(settings.users);
  const bool is_local = is_loopback(settings.listen);
  if (settings.users.empty() && !is_local) {
    throw Error(sqlstate::kConfigFileError,
                "setting \"listen\" must be a loopback address, since there are no users and "
                "anyone who can connect may read and write, not {}",
                quote_for_message(settings.listen));
  }
  if (settings.tls.cert_file.empty() != settings.tls.key_file.empty()) {
    throw Error(sqlstate::kConfigFileError, "TLS needs both tls.cert_file and tls.key_file");
  }
  if (settings.tls.cert_file.empty() && settings.tls.plain_clients == "none") {
    throw Error(sqlstate::kConfigFileError,
                "tls.plain_clients is none, and there is no tls.cert_file");
  }
  auto tls = settings.tls.cert_file.empty() ? nullptr : TlsContext::for_server(settings.tls);
  if (!tls && !is_local) {
    loaded.warnings.emplace_back(
        "there is no tls.cert_file, so rows, tokens and HTTP's passwords cross the network in the "
        "clear");
  }

  set_log_level(settings.log_level);
  for (const std::string& warning : loaded.warnings) {
    spdlog::warn("{}", warning);
  }
  return {std::move(loaded.settings), std::move(tls)};
}

/// Gives each new connection its conversation, under the certificate of the moment.
class Reception {
 public:
  Reception(const Services& services, std::shared_ptr<const TlsContext> tls)
      : services_(services), tls_(std::move(tls)) {}

  void replace_certificate(std::shared_ptr<const TlsContext> tls) {
    const std::lock_guard lock(mutex_);
    tls_ = std::move(tls);
  }

  template <typename Kind>
  Network::Welcome welcome(Peer& peer, size_t open_count) {
    const std::shared_ptr<const Settings> settings = services_.engine.settings();
    try {
      require_room_for_socket(open_count, settings->limits);
    } catch (const Error& error) {
      services_.engine.note_failure(error);
      return {};
    }

    std::unique_ptr<Conversation> conversation = std::make_unique<Kind>(services_, peer);
    if (const std::lock_guard lock(mutex_); tls_) {
      conversation = std::make_unique<TlsConversation>(std::move(conversation), tls_, peer);
    }
    return {std::move(conversation), settings->limits.send_timeout};
  }

 private:
  Services services_;
  std::mutex mutex_;
  std::shared_ptr<const TlsContext> tls_;  ///< Guarded by mutex_.
};

void reload(Engine& engine, Reception& reception, const SettingSources& sources) {
  try {
    LoadedSettings loaded = reload_settings(sources, *engine.settings());
    // A file that was caught half written must not open the server to everyone.
    if (loaded.settings.users.empty() && !engine.settings()->users.empty()) {
      throw Error(sqlstate::kConfigFileError, "only a restart removes the last of the users");
    }
    const Configuration configuration = adopt(std::move(loaded));
    reception.replace_certificate(configuration.tls);
    engine.replace_settings(configuration.settings);
    spdlog::info("reloaded the settings");
  } catch (const Error& error) {
    spdlog::error("keeping the old settings: {}", error.message());
  }
}

void run_network(Engine& engine, Reception& reception, const SettingSources& sources,
                 const sigset_t& signals) {
  const std::shared_ptr<const Settings> settings = engine.settings();
  Network network(engine.pool());
  const std::string postgres_address = network.listen(
      settings->listen, settings->pg_port,
      std::bind_front(&Reception::welcome<postgres::PostgresConversation>, &reception));
  const std::string http_address =
      network.listen(settings->listen, settings->http_port,
                     std::bind_front(&Reception::welcome<http::HttpConversation>, &reception));
  network.start();
  spdlog::info("listening for PostgreSQL on {}", postgres_address);
  spdlog::info("listening for HTTP on {}", http_address);

  while (wait_for_signal(signals) == SIGHUP) {
    reload(engine, reception, sources);
  }

  const std::chrono::milliseconds timeout = engine.settings()->drain_timeout;
  spdlog::info("draining for up to {}", format_duration(timeout));
  if (!network.drain(timeout)) {
    spdlog::warn("ending the statements and uploads that outlasted drain_timeout");
    engine.activity().shut_down();
  }
}

}  // namespace

void serve(const SettingSources& sources) {
  const sigset_t signals = block_signals();
  // A log that nobody reads any more, or a file past its size limit, is an error and not the end.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  raise_descriptor_limit();

  const auto [settings, tls] = adopt(load_settings(sources));
  spdlog::info("Winnow {} is opening {}", kVersion, settings.data_dir);

  Metrics metrics;
  Seats seats;
  PasswordChecker passwords;
  Engine engine(settings, &metrics);
  Reception reception({engine, metrics, seats, passwords}, tls);
  run_network(engine, reception, sources, signals);
  spdlog::info("stopped");
}

}  // namespace winnow
