#include "tests/fuzz/target.h"

#include <spdlog/spdlog.h>

namespace winnow::fuzz {

std::unique_ptr<Target> make_target(std::string_view name, Patience patience) {
  spdlog::set_level(spdlog::level::off);
  return name == "wire"    ? make_wire_target(patience)
         : name == "http"  ? make_http_target(patience)
         : name == "sql"   ? make_sql_target(patience)
         : name == "files" ? make_files_target(patience)
                           : nullptr;
}

}  // namespace winnow::fuzz
