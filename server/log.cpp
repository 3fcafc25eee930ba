#include "server/log.h"

#include <memory>
#include <string>

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "server/printable.h"

namespace winnow {
namespace {

/// Keeps a table's or a file's name from forging a line of the log.
class PrintableMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    out.append(printable({message.payload.data(), message.payload.size()}));
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<PrintableMessage>();
  }
};

bool is_server_fault(SqlState state) {
  return state.code.starts_with("XX") || state.code.starts_with("58") ||
         state == sqlstate::kDiskFull || state == sqlstate::kTransactionResolutionUnknown;
}

}  // namespace

void start_log() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<PrintableMessage>('*').set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %*");
  spdlog::set_default_logger(spdlog::stderr_logger_mt("winnow"));
  spdlog::set_formatter(std::move(formatter));
}

void set_log_level(std::string_view level) {
  spdlog::set_level(spdlog::level::from_str(std::string(level)));
}

void log_failure(const Error& error) {
  if (is_server_fault(error.state())) {
    spdlog::error("{}: {}", error.state().code, error.message());
  } else {
    spdlog::debug("a request failed with {}", error.state().code);
  }
}

}  // namespace winnow
