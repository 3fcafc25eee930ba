#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// OpenSSL's primitives, on strings of bytes.
namespace winnow::crypto {

inline constexpr size_t kDigestBytes = 32;

std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);
std::string pbkdf2_sha256(std::string_view password, std::string_view salt, int iterations);
std::string random_bytes(size_t count);

/// Takes the same time wherever they differ.
bool secrets_match(std::string_view left, std::string_view right);

std::string to_base64(std::string_view bytes);
/// Nothing unless `text` is just what to_base64 would give.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace winnow::crypto
