#include "storage/s3/client.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include <curl/curl.h>
#include <pugixml.hpp>

#include "core/version.h"

namespace winnow::s3 {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds kFirstPause{100};
constexpr milliseconds kLongestPause{5000};
/// Sets of connections that are kept while no thread needs them.
constexpr size_t kMostIdle = 32;

/// It doubles with each attempt. Chance keeps those that failed together from trying together.
milliseconds pause_after(size_t attempts) {
  const milliseconds most =
      std::min(kFirstPause * (1 << std::min<size_t>(attempts - 1, 10)), kLongestPause);
  thread_local std::minstd_rand random(std::random_device{}());
  return most / 2 + milliseconds(random() % (most.count() / 2 + 1));
}

/// S3 may begin with 200, and find only then that it cannot complete an upload.
void read_failure(const Request& request, Response& response) {
  const bool seems_well = response.status / 100 == 2;
  if (seems_well && request.method != std::string_view("POST")) {
    return;
  }
  pugi::xml_document document;
  document.load_buffer(response.body.data(), response.body.size());
  const pugi::xml_node error = document.child("Error");
  if (seems_well && !error) {
    return;
  }
  response.error_code = error.child_value("Code");
  response.error_message =
      fmt::format("status {}{}", response.status,
                  error ? fmt::format(", {}: {}", quote_for_message(response.error_code),
                                      quote_for_message(error.child_value("Message")))
                        : "");
}

bool may_pass(const Response& response) {
  constexpr std::array kStatuses = {408, 429, 500, 502, 503, 504};
  constexpr auto kCodes = std::to_array<std::string_view>(
      {"InternalError", "OperationAborted", "RequestTimeout", "ServiceUnavailable", "SlowDown"});
  return std::ranges::count(kStatuses, response.status) > 0 ||
         std::ranges::count(kCodes, response.error_code) > 0;
}

bool may_pass(CURLcode code) {
  return code != CURLE_PEER_FAILED_VERIFICATION && code != CURLE_SSL_CACERT_BADFILE &&
         code != CURLE_URL_MALFORMAT;
}

std::string hint_for(const Response& response) {
  const std::string& code = response.error_code;
  if (code == "NoSuchBucket") {
    return "Winnow makes no bucket. Make it, or correct s3.bucket.";
  }
  if (code == "RequestTimeTooSkewed") {
    return "Set this machine's clock.";
  }
  if (response.status / 100 == 3 || code == "AuthorizationHeaderMalformed") {
    return "Check s3.region and s3.endpoint.";
  }
  return response.status == 403 ? "Check the key, and that it may list, get, put and delete." : "";
}

}  // namespace

/// Those of one thread at a time.
class Client::Connections {
 public:
  explicit Connections(size_t count) : handle_(curl_multi_init(), curl_multi_cleanup) {
    if (!handle_) {
      throw std::bad_alloc();
    }
    curl_multi_setopt(get(), CURLMOPT_MAXCONNECTS, static_cast<long>(count));
  }

  CURLM* get() const { return handle_.get(); }

 private:
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> handle_;
};

/// One attempt at one request.
class Client::Transfer {
 public:
  Transfer(const Client& client, const Request& request, CURLM* connections)
      : request_(request), connections_(connections) {
    if (!handle_) {
      throw std::bad_alloc();
    }
    address(client);
    const S3Settings& settings = client.settings_;
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, long{settings.timeout.count()});
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, long{settings.timeout / std::chrono::seconds(1)});
    if (!settings.ca_file.empty()) {
      set(CURLOPT_CAINFO, settings.ca_file.c_str());
    }
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, receive);
    set(CURLOPT_WRITEDATA, &response_.body);
    curl_multi_add_handle(connections_, handle());
  }

  ~Transfer() { curl_multi_remove_handle(connections_, handle()); }

  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  CURL* handle() const { return handle_.get(); }

  Response finish(CURLcode outcome) {
    if (outcome != CURLE_OK) {
      Response none;
      none.error_message = cause_.front() != '\0' ? cause_.data() : curl_easy_strerror(outcome);
      return none;
    }
    long status = 0;
    curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
    response_.status = static_cast<int>(status);
    curl_off_t length = 0;
    curl_easy_getinfo(handle(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    response_.content_length = std::max<curl_off_t>(length, 0);
    if (curl_header* etag = nullptr;
        curl_easy_header(handle(), "etag", 0, CURLH_HEADER, -1, &etag) == CURLHE_OK) {
      response_.etag = etag->value;
    }
    read_failure(request_, response_);
    return std::move(response_);
  }

 private:
  template <typename T>
  void set(CURLoption option, T value) {
    curl_easy_setopt(handle(), option, value);
  }

  void address(const Client& client) {
    const bool is_bucket = request_.key.empty() && !client.bucket_path_.empty();
    const std::string path =
        encode_path(client.bucket_path_ + (is_bucket ? "" : "/") + request_.key);
    const std::string query = encode_query(request_.query);
    set(CURLOPT_URL, fmt::format("{}://{}{}{}{}", client.scheme_, client.host_, path,
                                 query.empty() ? "" : "?", query)
                         .c_str());

    const std::string_view method = request_.method;
    Fields headers = request_.headers;
    headers["host"] = client.host_;
    if (method == "PUT" || method == "POST") {
      headers.emplace("content-type", "application/octet-stream");
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
      set(CURLOPT_POSTFIELDS, request_.body.empty() ? "" : request_.body.data());
    } else if (method == "HEAD") {
      set(CURLOPT_NOBODY, 1L);
    }
    set(CURLOPT_CUSTOMREQUEST, request_.method);
    if (!client.settings_.access_key_id.empty()) {
      sign({method, path, query, request_.body}, client.settings_, std::time(nullptr), headers);
    }

    headers["user-agent"] = fmt::format("winnow/{}", kVersion);
    headers["expect"] = "";  // Spares an upload a round trip.
    for (const auto& [name, value] : headers) {
      const std::string line = fmt::format("{}: {}", name, value);
      headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
    }
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  static size_t receive(char* bytes, size_t /*one*/, size_t count, void* body) noexcept {
    try {
      static_cast<std::string*>(body)->append(bytes, count);
      return count;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

  const Request& request_;
  CURLM* connections_;
  Response response_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

/// One call of send.
class Client::Batch {
 public:
  Batch(Client& client, std::span<const Request> requests, CURLM* connections)
      : client_(client),
        asked_(requests),
        connections_(connections),
        responses_(requests.size()),
        attempts_(requests.size()) {
    for (size_t index = 0; index < requests.size(); ++index) {
      due_.emplace(Clock::time_point(), index);
    }
  }

  std::vector<Response> run() && {
    while (!due_.empty() || !running_.empty()) {
      start_those_due();
      int count = 0;
      curl_multi_perform(connections_, &count);
      if (!finish_those_done()) {
        curl_multi_poll(connections_, nullptr, 0, static_cast<int>(time_to_wait().count()),
                        nullptr);
      }
    }
    return std::move(responses_);
  }

 private:
  struct Running {
    size_t index;
    std::unique_ptr<Transfer> transfer;
  };

  bool has_room() const { return running_.size() < client_.settings_.max_parallel_requests; }

  void start_those_due() {
    while (!due_.empty() && due_.begin()->first <= Clock::now() && has_room()) {
      const size_t index = due_.extract(due_.begin()).mapped();
      auto transfer = std::make_unique<Transfer>(client_, asked_[index], connections_);
      CURL* const handle = transfer->handle();
      running_.emplace(handle, Running{index, std::move(transfer)});
      ++client_.requests_;
      client_.retries_ += attempts_[index]++ > 0 ? 1 : 0;
      client_.sent_bytes_ += asked_[index].body.size();
    }
  }

  milliseconds time_to_wait() const {
    return due_.empty() || !has_room()
               ? kLongestPause
               : std::max(std::chrono::ceil<milliseconds>(due_.begin()->first - Clock::now()),
                          milliseconds(0));
  }

  /// Returns whether there were any.
  bool finish_those_done() {
    const size_t before = running_.size();
    int left = 0;
    while (const CURLMsg* message = curl_multi_info_read(connections_, &left)) {
      const CURLcode outcome = message->data.result;
      const Running done = std::move(running_.extract(message->easy_handle).mapped());
      const Response& response = responses_[done.index] = done.transfer->finish(outcome);
      client_.received_bytes_ += response.body.size();
      if (outcome == CURLE_OK ? may_pass(response) : may_pass(outcome)) {
        try_again(done.index);
      }
    }
    return running_.size() < before;
  }

  void try_again(size_t index) {
    if (attempts_[index] >= client_.settings_.max_attempts) {
      throw Error(sqlstate::kCannotConnectNow, "{} of \"{}\" failed {} times, the last with: {}",
                  asked_[index].method, client_.name_of(asked_[index].key), attempts_[index],
                  responses_[index].error_message);
    }
    due_.emplace(Clock::now() + pause_after(attempts_[index]), index);
  }

  Client& client_;
  std::span<const Request> asked_;
  CURLM* connections_;
  std::vector<Response> responses_;
  std::vector<size_t> attempts_;
  std::multimap<Clock::time_point, size_t> due_;
  std::map<CURL*, Running> running_;
};

Client::Client(S3Settings settings) : settings_(std::move(settings)) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) {
    throw Error(sqlstate::kIoError, "libcurl could not start: {}", curl_easy_strerror(started));
  }

  const std::string endpoint = settings_.endpoint.empty()
                                   ? fmt::format("https://s3.{}.amazonaws.com", settings_.region)
                                   : settings_.endpoint;
  scheme_ = endpoint.substr(0, endpoint.find(':'));
  host_ = endpoint.substr(scheme_.size() + std::string_view("://").size());
  host_.erase(host_.find_last_not_of('/') + 1);

  // Amazon's certificates do not cover a bucket whose name has a dot.
  const bool suits_host =
      settings_.endpoint.empty() && settings_.bucket.find('.') == std::string::npos;
  if (settings_.addressing == "host" || (settings_.addressing == "auto" && suits_host)) {
    host_.insert(0, settings_.bucket + '.');
  } else {
    bucket_path_ = '/' + settings_.bucket;
  }
}

Client::~Client() = default;

std::vector<Response> Client::send(std::span<const Request> requests) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    idle_.push_back(std::make_unique<Connections>(settings_.max_parallel_requests));
  }
  std::unique_ptr<Connections> connections = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();

  std::vector<Response> responses = Batch(*this, requests, connections->get()).run();
  lock.lock();
  if (idle_.size() < kMostIdle) {
    idle_.push_back(std::move(connections));
  }
  return responses;
}

void Client::require_success(const Request& request, const Response& response) const {
  if (response.failed()) {
    const bool is_missing = response.status == 404 && !request.key.empty() &&
                            (response.error_code.empty() || response.error_code == "NoSuchKey");
    throw Error(is_missing ? sqlstate::kUndefinedFile : sqlstate::kIoError,
                "{} of \"{}\" failed: {}", request.method, name_of(request.key),
                response.error_message)
        .with_hint(hint_for(response));
  }
}

std::vector<Response> Client::demand(std::span<const Request> requests) {
  std::vector<Response> responses = send(requests);
  for (size_t index = 0; index < requests.size(); ++index) {
    require_success(requests[index], responses[index]);
  }
  return responses;
}

std::string Client::name_of(std::string_view key) const {
  return fmt::format("s3://{}/{}", settings_.bucket, key);
}

RemoteCounters Client::counters() const {
  return {requests_, retries_, received_bytes_, sent_bytes_};
}

}  // namespace winnow::s3
