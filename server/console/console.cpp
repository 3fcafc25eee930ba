#include "server/console/console.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace winnow::console {
namespace {

struct PageFile {
  std::string_view name;
  std::string_view content;
};

constexpr auto kPageFiles = std::to_array<PageFile>({
#include "page_files.inc"
});

/// Empty for a kind of file that the page does not use.
constexpr std::string_view media_type_of(std::string_view name) {
  constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"},
  });
  for (const auto& [extension, type] : kTypes) {
    if (name.ends_with(extension)) {
      return type;
    }
  }
  return {};
}

static_assert(std::ranges::none_of(kPageFiles,
                                   [](PageFile file) { return media_type_of(file.name).empty(); }),
              "a file in server/console/page has no media type");

/// Logs are written by strangers. Trusted Types with no policy leave the page no way to turn a
/// string into markup or code, and what it holds can be sent to this server alone.
constexpr std::string_view kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

}  // namespace

http::Response serve_file(std::string_view name) {
  const auto* file = std::ranges::find(kPageFiles, name, &PageFile::name);
  if (file == kPageFiles.end()) {
    return http::error_response(
        http::Status::kNotFound,
        Error(sqlstate::kUndefinedObject, "the console has no file {}", quote_for_message(name)));
  }

  http::Response response;
  response.content_type = media_type_of(name);
  response.fields.emplace_back("Content-Security-Policy", kContentSecurityPolicy);
  // After an upgrade, the scripts of two versions must not meet.
  response.fields.emplace_back("Cache-Control", "no-cache");
  response.body = file->content;
  return response;
}

}  // namespace winnow::console
