#include "storage/s3/s3_file_store.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "storage/s3/chunk_cache.h"
#include "storage/s3/listings.h"
#include "storage/s3/upload.h"

namespace winnow {
namespace {

constexpr size_t kChunk = s3::ChunkCache::kChunkBytes;
/// To fetch this much that is not needed costs less than another request.
constexpr size_t kLongestGap = 4 * kChunk;
/// Several requests side by side are quicker than a longer one.
constexpr size_t kLongestRange = size_t{4} << 20;

constexpr int kWholeObject = 200;
constexpr int kNotFound = 404;
constexpr int kBeyondTheEnd = 416;

/// Whole chunks of one object, and the parts of the caller's requests that they are fetched for.
struct Range {
  const std::string* path;
  uint64_t start;
  uint64_t end;
  std::vector<ReadRequest> parts;
};

/// Each part lies within one chunk.
std::vector<Range> gather_ranges(std::vector<ReadRequest> parts) {
  std::ranges::sort(parts, {},
                    [](const ReadRequest& part) { return std::tie(*part.path, part.offset); });
  std::vector<Range> ranges;
  for (const ReadRequest& part : parts) {
    const uint64_t start = part.offset / kChunk * kChunk;
    if (ranges.empty() || *ranges.back().path != *part.path ||
        start > ranges.back().end + kLongestGap || start >= ranges.back().start + kLongestRange) {
      ranges.push_back({part.path, start, start, {}});
    }
    ranges.back().end = start + kChunk;
    ranges.back().parts.push_back(part);
  }
  return ranges;
}

std::string folder_prefix(const std::string& folder) {
  return folder.empty() || folder.ends_with('/') ? folder : folder + '/';
}

class S3FileStore final : public FileStore {
 public:
  S3FileStore(const S3Settings& settings, const std::string& cache_folder)
      : client_(settings),
        prefix_(folder_prefix(settings.prefix)),
        cache_(cache_folder, settings.cache_bytes) {}

  std::unique_ptr<FileWriter> create(const std::string& path) override {
    return s3::start_upload(client_, prefix_ + path);
  }

  void sync(std::span<const std::string> /*paths*/) override {}

  void read(std::span<const ReadRequest> requests) override {
    const std::vector<Range> ranges = gather_ranges(read_cached(requests));
    std::vector<s3::Request> gets;
    gets.reserve(ranges.size());
    for (const Range& range : ranges) {
      gets.push_back(
          {.key = prefix_ + *range.path,
           .headers = {{"range", fmt::format("bytes={}-{}", range.start, range.end - 1)}}});
    }
    if (gets.empty()) {
      return;
    }
    const std::vector<s3::Response> responses = client_.send(gets);
    for (size_t index = 0; index < gets.size(); ++index) {
      deliver(ranges[index], bytes_of(ranges[index], gets[index], responses[index]));
    }
  }

  uint64_t size(const std::string& path) override {
    return client_.demand({"HEAD", prefix_ + path}).content_length;
  }

  std::string read_whole(const std::string& path) override {
    return client_.demand({"GET", prefix_ + path}).body;
  }

  void forget(const std::string& folder) noexcept override { cache_.erase(folder); }

  std::optional<RemoteCounters> counters() const override {
    RemoteCounters counters = client_.counters();
    counters.cached_bytes = cache_.used_bytes();
    return counters;
  }

  // Uploads come first: one that is completed meanwhile is then among the objects.
  std::vector<std::string> list(const std::string& folder) override {
    const std::string prefix = prefix_ + folder_prefix(folder);
    std::set<std::string> names;
    const auto add = [&](const std::string& key) {
      names.insert(key.substr(prefix.size(), key.find('/', prefix.size()) - prefix.size()));
    };
    for (const s3::OpenUpload& upload : s3::list_open_uploads(client_, prefix)) {
      add(upload.key);
    }
    std::ranges::for_each(s3::list_keys(client_, prefix), add);
    names.erase("");
    return {names.begin(), names.end()};
  }

  void remove(const std::string& path) override {
    cache_.erase(path);
    const std::string key = prefix_ + path;
    const auto is_within = [&](const std::string& other) {
      return other == key || other.starts_with(key + '/');
    };
    std::vector<s3::Request> removals;
    for (const s3::OpenUpload& upload : s3::list_open_uploads(client_, key)) {
      if (is_within(upload.key)) {
        removals.push_back({"DELETE", upload.key, {{"uploadId", upload.id}}});
      }
    }
    for (const std::string& other : s3::list_keys(client_, key)) {
      if (is_within(other)) {
        removals.push_back({"DELETE", other});
      }
    }
    const std::vector<s3::Response> responses = client_.send(removals);
    for (size_t index = 0; index < removals.size(); ++index) {
      if (responses[index].status != kNotFound) {
        client_.require_success(removals[index], responses[index]);
      }
    }
  }

  void keep_spare_room(uint64_t /*bytes*/) override {}
  bool use_spare_room() override { return false; }

 private:
  /// Returns the parts that the cache lacks.
  std::vector<ReadRequest> read_cached(std::span<const ReadRequest> requests) {
    std::vector<ReadRequest> lacked;
    for (ReadRequest rest : requests) {
      while (!rest.into.empty()) {
        const size_t count = std::min(rest.into.size(), kChunk - rest.offset % kChunk);
        if (!cache_.read(*rest.path, rest.offset, rest.into.first(count))) {
          lacked.push_back({rest.path, rest.offset, rest.into.first(count)});
        }
        rest = {rest.path, rest.offset + count, rest.into.subspan(count)};
      }
    }
    return lacked;
  }

  /// Fewer than the range has, if the object ends within it.
  std::string_view bytes_of(const Range& range, const s3::Request& request,
                            const s3::Response& response) const {
    if (response.status == kBeyondTheEnd) {
      return {};
    }
    client_.require_success(request, response);
    const std::string_view body = response.body;
    const size_t start = response.status == kWholeObject ? std::min(range.start, body.size()) : 0;
    return body.substr(start, range.end - range.start);
  }

  void deliver(const Range& range, std::string_view bytes) {
    for (const auto& [path, offset, into] : range.parts) {
      if (offset + into.size() > range.start + bytes.size()) {
        throw Error(sqlstate::kDataCorrupted, "file \"{}\" is damaged: it ends before byte {}",
                    client_.name_of(prefix_ + *path), offset + into.size());
      }
      bytes.copy(into.data(), into.size(), offset - range.start);
    }
    for (size_t start = 0; start < bytes.size(); start += kChunk) {
      cache_.insert(*range.path, range.start + start, bytes.substr(start, kChunk));
    }
  }

  s3::Client client_;
  const std::string prefix_;
  s3::ChunkCache cache_;
};

}  // namespace

std::unique_ptr<FileStore> open_s3_file_store(const S3Settings& settings,
                                              const std::string& cache_folder) {
  return std::make_unique<S3FileStore>(settings, cache_folder);
}

std::unique_ptr<FileStore> open_uncached_s3_file_store(S3Settings settings) {
  settings.cache_bytes = 0;
  return open_s3_file_store(settings, "");
}

std::string name_of_bucket(const S3Settings& settings) {
  return fmt::format("s3://{}/{}", settings.bucket, settings.prefix);
}

}  // namespace winnow
