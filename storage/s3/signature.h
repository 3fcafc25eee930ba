#pragma once

#include <ctime>
#include <map>
#include <string>
#include <string_view>

#include "config/settings.h"

/// Amazon's Signature Version 4, as S3 has it.
namespace winnow::s3 {

/// By name. Those of headers are in lower case.
using Fields = std::map<std::string, std::string>;

/// Both percent-encode in the one way that the signature allows, so a URL must be made of them.
std::string encode_path(std::string_view path);
std::string encode_query(const Fields& query);

struct Signable {
  std::string_view method;
  std::string_view encoded_path;
  std::string_view encoded_query;
  std::string_view body;
};

/// Adds to `headers`, which has the host, the time, the body's digest and the signature of them
/// all.
void sign(const Signable& request, const S3Settings& settings, std::time_t now, Fields& headers);

}  // namespace winnow::s3
