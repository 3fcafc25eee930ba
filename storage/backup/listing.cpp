#include "storage/backup/listing.h"

#include <algorithm>
#include <filesystem>

#include "core/digest.h"
#include "core/numeric/number.h"
#include "storage/deletes/vector_files.h"
#include "storage/encoding/bytes.h"
#include "storage/files/local_file_store.h"
#include "storage/format/partition_files.h"

namespace winnow {
namespace {

constexpr int64_t kListingFormat = 1;
constexpr std::string_view kCatalogPrefix = "catalog-";

bool is_digest(std::string_view text) {
  return text.size() == Digest::kHexDigits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_catalog_path(std::string_view path) {
  if (!path.starts_with(kCatalogPrefix)) {
    return false;
  }
  const std::string_view digest = path.substr(kCatalogPrefix.size(), Digest::kHexDigits);
  return is_digest(digest) && path == catalog_path_for(digest);
}

bool is_partition_path(std::string_view path) {
  const std::optional<PartitionId> id =
      parse_partition_folder(std::filesystem::path(path).parent_path().filename().string());
  if (!id) {
    return false;
  }
  const PartitionPaths paths(*id);
  return path == paths.data || path == paths.index || path == paths.manifest;
}

std::string last_line_after(std::string_view text) {
  return fmt::format("end {}\n", Digest().add(text).hex());
}

/// Takes the next line off `text`, and returns what follows `key` and a space in it.
std::string_view take_field(std::string_view key, std::string_view& text) {
  const size_t end = text.find('\n');
  require_intact(end != std::string_view::npos && text.starts_with(key) && text[key.size()] == ' ',
                 "a line is not what it should be");
  const std::string_view value = text.substr(key.size() + 1, end - key.size() - 1);
  text.remove_prefix(end + 1);
  return value;
}

int64_t take_number(std::string_view key, std::string_view& text) {
  const int64_t number = try_parse_integer(take_field(key, text)).value_or(-1);
  require_intact(number >= 0, "a number is not one");
  return number;
}

}  // namespace

std::string BackupListing::encode() const {
  std::string text = fmt::format("winnow-backup {}\ndatabase {}\ncommit {}\nrun {}\ntime {}\n",
                                 kListingFormat, database_id, commit_number, run, time);
  for (const auto& [path, digest] : files) {
    text += fmt::format("file {}  {}\n", digest, path);
  }
  return text + last_line_after(text);
}

// The first line and the last are the same in every format, so a newer one is told from damage.
BackupListing BackupListing::decode(std::string_view text) {
  const std::string_view whole = text;
  text.remove_suffix(std::min(text.size(), last_line_after("").size()));
  require_intact(whole.substr(text.size()) == last_line_after(text), "its checksum does not match");
  if (const int64_t format = take_number("winnow-backup", text); format != kListingFormat) {
    throw Error(sqlstate::kFeatureNotSupported,
                "the backup is in format {}, and this version of Winnow reads up to {}", format,
                kListingFormat);
  }

  BackupListing listing;
  listing.database_id = take_field("database", text);
  listing.commit_number = take_number("commit", text);
  listing.run = take_field("run", text);
  listing.time = take_number("time", text);
  while (!text.empty()) {
    const std::string_view field = take_field("file", text);
    const std::string_view digest = field.substr(0, field.find("  "));
    const std::string_view path = field.substr(std::min(field.size(), digest.size() + 2));
    require_intact(is_digest(digest) && is_backup_path(path), "it names a file that no backup has");
    listing.files.emplace(path, digest);
  }
  return listing;
}

BackupListing BackupListing::read(const std::string& folder) {
  const std::string path(kListingFile);
  const std::string text = open_local_file_store(folder, 1)->read_whole(path);
  return reading_file(std::filesystem::path(folder) / path, [&] { return decode(text); });
}

const std::string& BackupListing::catalog_path() const {
  const auto found = files.lower_bound(kCatalogPrefix);
  require_intact(found != files.end() && is_catalog_path(found->first),
                 "the backup lists no catalog");
  return found->first;
}

// Otherwise the nightly backup of a server that has lost its disk would wipe out the only copy.
void BackupListing::require_successor_of(const BackupListing& earlier,
                                         std::string_view run_at_earlier_commit) const {
  const auto refusal = [](std::string_view cause) {
    return Error(sqlstate::kObjectNotInPrerequisiteState, "the folder holds {}", cause)
        .with_hint("It is unchanged. Check that this is the right server, or use another folder.");
  };
  if (earlier.is_whole() && earlier.database_id != database_id) {
    throw refusal("a backup of another database");
  }
  if (earlier.commit_number > commit_number) {
    throw refusal(fmt::format("a backup of commit {}, and the server is only at commit {}",
                              earlier.commit_number, commit_number));
  }
  if (earlier.run != run_at_earlier_commit) {
    throw refusal("changes that the server never had: it was restored from an older state");
  }
}

bool is_backup(const std::string& folder) {
  std::error_code ignored;
  return is_regular_file(std::filesystem::path(folder) / kListingFile, ignored);
}

std::string catalog_path_for(std::string_view digest) {
  return fmt::format("{}{}.sqlite", kCatalogPrefix, digest);
}

bool is_backup_path(std::string_view path) {
  return is_partition_path(path) || parse_vector_file_path(path) || is_catalog_path(path);
}

}  // namespace winnow
