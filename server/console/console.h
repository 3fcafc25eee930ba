#pragma once

#include <string_view>

#include "server/http/response.h"

namespace winnow::console {

inline constexpr std::string_view kFrontPage = "index.html";

/// A file of the folder `page`, which is compiled in, or a 404. The files hold no data, so they
/// need no login: the page asks /query and /ingest as any other client does.
http::Response serve_file(std::string_view name);

}  // namespace winnow::console
