#include "storage/s3/signature.h"

#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "core/crypto.h"

namespace winnow::s3 {
namespace {

constexpr std::string_view kAlgorithm = "AWS4-HMAC-SHA256";

std::string percent_encode(std::string_view text, std::string_view also_kept) {
  std::string encoded;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || also_kept.find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

std::string hex_digest(std::string_view bytes) {
  return absl::BytesToHexString(crypto::sha256(bytes));
}

}  // namespace

std::string encode_path(std::string_view path) {
  return percent_encode(path, "-._~/");
}

std::string encode_query(const Fields& query) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : query) {
    pairs.push_back(percent_encode(name, "-._~") + '=' + percent_encode(value, "-._~"));
  }
  return fmt::to_string(fmt::join(pairs, "&"));
}

void sign(const Signable& request, const S3Settings& settings, std::time_t now, Fields& headers) {
  const std::string time = fmt::format("{:%Y%m%dT%H%M%SZ}", fmt::gmtime(now));
  const std::string body_digest = hex_digest(request.body);
  headers["x-amz-content-sha256"] = body_digest;
  headers["x-amz-date"] = time;
  if (!settings.session_token.empty()) {
    headers["x-amz-security-token"] = settings.session_token;
  }

  std::string lines;
  std::string names;
  for (const auto& [name, value] : headers) {
    lines += fmt::format("{}:{}\n", name, value);
    names += (names.empty() ? "" : ";") + name;
  }
  const std::string canonical =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}", request.method, request.encoded_path,
                  request.encoded_query, lines, names, body_digest);

  const std::vector<std::string> steps = {time.substr(0, time.find('T')), settings.region, "s3",
                                          "aws4_request"};
  std::string key = "AWS4" + settings.secret_access_key;
  for (const std::string& step : steps) {
    key = crypto::hmac_sha256(key, step);
  }
  const std::string scope = fmt::to_string(fmt::join(steps, "/"));
  const std::string signature = crypto::hmac_sha256(
      key, fmt::format("{}\n{}\n{}\n{}", kAlgorithm, time, scope, hex_digest(canonical)));
  headers["authorization"] =
      fmt::format("{} Credential={}/{}, SignedHeaders={}, Signature={}", kAlgorithm,
                  settings.access_key_id, scope, names, absl::BytesToHexString(signature));
}

}  // namespace winnow::s3
