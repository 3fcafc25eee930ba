#include "server/cli/load_command.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "server/cli/progress_bar.h"
#include "server/http/file_frames.h"
#include "server/http/url.h"
#include "server/json.h"
#include "server/printable.h"

namespace winnow {
namespace {

using http::FileFrame;

constexpr size_t kPieceBytes = size_t{1} << 20;
constexpr std::string_view kStandardInput = "-";

std::string display_name(const std::string& path) {
  return path == kStandardInput ? "standard input" : path;
}

Error unreadable(const std::string& path, int error_number) {
  return Error(sqlstate::kIoError, "cannot read {}: {}", display_name(path),
               std::generic_category().message(error_number));
}

/// The size of all the files, or nothing if one is a stream. Throws for one that cannot be read.
std::optional<uint64_t> measure(std::span<const std::string> paths) {
  uint64_t total_bytes = 0;
  bool is_known = true;
  for (const std::string& path : paths) {
    struct stat status{};
    if (path == kStandardInput
            ? ::fstat(STDIN_FILENO, &status) != 0
            : ::access(path.c_str(), R_OK) != 0 || ::stat(path.c_str(), &status) != 0) {
      throw unreadable(path, errno);
    }
    if (S_ISDIR(status.st_mode)) {
      throw unreadable(path, EISDIR);
    }
    total_bytes += status.st_size;
    is_known = is_known && S_ISREG(status.st_mode);
  }
  return is_known ? std::optional(total_bytes) : std::nullopt;
}

bool send_frame(HttpPost& request, const FileFrame& frame) {
  return request.send(http::frame_header(frame), frame.bytes);
}

/// Returns false if the server wants no more.
bool send_file(HttpPost& request, const std::string& path, ProgressBar& progress) {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(nullptr, std::fclose);
  if (path != kStandardInput) {
    file.reset(std::fopen(path.c_str(), "rb"));
    if (!file) {
      throw unreadable(path, errno);
    }
  }
  // Unlike fread, read hands over what a slow pipe has so far.
  const int descriptor = file ? ::fileno(file.get()) : STDIN_FILENO;

  std::string buffer(kPieceBytes, '\0');
  bool is_wanted = send_frame(request, {FileFrame::Kind::kName, display_name(path)});
  while (is_wanted) {
    const ssize_t size = ::read(descriptor, buffer.data(), buffer.size());
    if (size < 0) {
      throw unreadable(path, errno);
    }
    if (size == 0) {
      break;
    }
    is_wanted =
        send_frame(request, {FileFrame::Kind::kData, std::string_view(buffer).substr(0, size)});
    progress.advance(size);
  }
  return is_wanted;
}

/// Returns the number of rows that were committed.
std::string upload(const ServerAddress& server, const LoadOptions& options,
                   std::span<const std::string> paths) {
  std::string target = fmt::format("/ingest/{}?replace={}",
                                   http::percent_encode(options.table_name), options.replace);
  if (!options.format.empty()) {
    target += "&format=" + http::percent_encode(options.format);
  }

  HttpPost request(server, target, http::kFileFramesType);
  ProgressBar progress(measure(paths));
  for (const std::string& path : paths) {
    if (!send_file(request, path, progress)) {
      break;
    }
  }
  return Json::parse_object(request.finish()).at("rows").text;
}

}  // namespace

void run_load(const ServerAddress& server, const LoadOptions& options) {
  // A mistyped name is found before anything is committed.
  measure(options.paths);

  const size_t files_per_commit = options.replace ? options.paths.size() : 1;
  for (size_t first = 0; first < options.paths.size(); first += files_per_commit) {
    const auto paths = std::span(options.paths).subspan(first, files_per_commit);
    const std::string rows = upload(server, options, paths);
    const std::string source =
        paths.size() == 1 ? display_name(paths.front()) : fmt::format("{} files", paths.size());
    fmt::print("{}\n",
               printable(fmt::format("Loaded {} {} from {} into {}", rows,
                                     rows == "1" ? "row" : "rows", source, options.table_name)));
    std::fflush(stdout);
  }
}

}  // namespace winnow
