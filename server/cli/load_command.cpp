#include "server/cli/load_command.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "core/text.h"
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
               error_number == ENODATA ? "it has shrunk meanwhile"
                                       : std::generic_category().message(error_number));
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

bool has_whole_piece_left(int descriptor) {
  struct stat status{};
  return ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_size - ::lseek(descriptor, 0, SEEK_CUR) >= static_cast<off_t>(kPieceBytes);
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
  try {
    // That of any whole piece, as the buffer is.
    const std::string header = http::frame_header({FileFrame::Kind::kData, buffer});
    while (is_wanted && request.takes_files() && has_whole_piece_left(descriptor)) {
      is_wanted = request.send_from(header, descriptor, kPieceBytes);
      progress.advance(kPieceBytes);
    }
  } catch (const std::system_error& error) {
    throw unreadable(path, error.code().value());
  }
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

Json upload(const ServerAddress& server, const LoadOptions& options,
            std::span<const std::string> paths) {
  std::string target =
      fmt::format("/ingest/{}?replace={}&dry_run={}", http::percent_encode(options.table_name),
                  options.replace, options.is_dry_run);
  for (const auto& [name, value] : options.parameters) {
    target += fmt::format("&{}={}", name, http::percent_encode(value));
  }

  HttpPost request(server, target, http::kFileFramesType);
  ProgressBar progress(measure(paths));
  for (const std::string& path : paths) {
    if (!send_file(request, path, progress)) {
      break;
    }
  }
  return Json::parse_object(request.finish());
}

std::string counted(const std::string& count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == "1" ? "" : "s");
}

void print_columns(const Json& answer) {
  const std::vector<Json>& columns = answer.at("columns").items;
  size_t width = 0;
  for (const Json& column : columns) {
    width = std::max(width, count_characters(printable(column.at("name").text)));
  }
  const Json* time_column = answer.find("time_column");
  for (const Json& column : columns) {
    const std::string& name = column.at("name").text;
    fmt::print("  {:{}}  {}{}\n", printable(name), width, printable(column.at("type").text),
               time_column && time_column->text == name ? " (the time column)" : "");
  }
}

/// What is not as in the file goes to standard error.
void print_remarks(const Json& answer) {
  const auto remark = [](const std::string& text) {
    fmt::print(stderr, "note: {}\n", printable(text));
  };
  if (const Json* first = answer.find("first_rejection")) {
    remark(fmt::format("{} for table ingest_rejects; the first is {}",
                       counted(answer.at("rejected").text, "bad row"), first->text));
  }
  if (const Json* count = answer.find("extra_values")) {
    remark(counted(count->text, "value") + " for column _extra, since no other fits");
  }
  if (const Json* count = answer.find("replaced_characters")) {
    remark(counted(count->text, "character") + " replaced");
  }
  if (const Json* notices = answer.find("notices")) {
    for (const Json& notice : notices->items) {
      remark(notice.text);
    }
  }
}

void print_answer(const Json& answer, const std::string& source, const LoadOptions& options) {
  const char* verb = options.is_dry_run ? "Would load" : "Loaded";
  fmt::print("{}\n",
             printable(fmt::format(
                 "{} {} from {} into {}", answer.find("repeated") ? "Had already loaded" : verb,
                 counted(answer.at("rows").text, "row"), source, options.table_name)));
  if (options.is_dry_run) {
    print_columns(answer);
  }
  std::fflush(stdout);
  print_remarks(answer);
}

}  // namespace

void run_load(const ServerAddress& server, const LoadOptions& options) {
  // A mistyped name is found before anything is committed.
  measure(options.paths);

  const size_t files_per_commit = options.replace ? options.paths.size() : 1;
  for (size_t first = 0; first < options.paths.size(); first += files_per_commit) {
    const auto paths = std::span(options.paths).subspan(first, files_per_commit);
    const std::string source =
        paths.size() == 1 ? display_name(paths.front()) : fmt::format("{} files", paths.size());
    print_answer(upload(server, options, paths), source, options);
  }
}

}  // namespace winnow
