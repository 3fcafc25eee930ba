#include "server/session/engine.h"

#include "executor/table_writer.h"

namespace winnow {

Engine::Engine(const Settings& settings, Observer* observer)
    : settings_(std::make_shared<Settings>(settings)),
      observer_(observer),
      memory_("max_server_memory", settings.max_server_memory),
      database_(Database::open(settings)),
      pool_(settings.threads) {}

std::shared_ptr<const Settings> Engine::settings() const {
  const std::lock_guard lock(settings_mutex_);
  return settings_;
}

void Engine::replace_settings(const Settings& settings) {
  auto replacement = std::make_shared<Settings>(settings);
  const std::lock_guard lock(settings_mutex_);
  settings_ = std::move(replacement);
}

std::unique_ptr<TableWriter> Engine::make_writer(const std::shared_ptr<const TableSchema>& schema,
                                                 MemoryAccount& memory) {
  const auto on_written = [observer = observer_, schema](std::span<const FilterReport> filters) {
    if (observer) {
      observer->partition_written(schema->name, filters);
    }
  };
  return std::make_unique<TableWriter>(*database_, schema, *settings(), pool_, memory, on_written);
}

}  // namespace winnow
