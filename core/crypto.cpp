#include "core/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include "core/error.h"

namespace winnow::crypto {
namespace {

const unsigned char* bytes_in(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* room_in(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

int length_of(std::string_view text) {
  return static_cast<int>(text.size());
}

void require_success(bool succeeded) {
  if (!succeeded) {
    throw Error(sqlstate::kInternalError, "a cryptographic function failed");
  }
}

}  // namespace

std::string sha256(std::string_view bytes) {
  std::string digest(kDigestBytes, '\0');
  require_success(
      EVP_Digest(bytes.data(), bytes.size(), room_in(digest), nullptr, EVP_sha256(), nullptr) == 1);
  return digest;
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string digest(kDigestBytes, '\0');
  require_success(HMAC(EVP_sha256(), bytes_in(key), length_of(key), bytes_in(bytes), bytes.size(),
                       room_in(digest), nullptr) != nullptr);
  return digest;
}

std::string pbkdf2_sha256(std::string_view password, std::string_view salt, int iterations) {
  std::string key(kDigestBytes, '\0');
  require_success(PKCS5_PBKDF2_HMAC(std::string(password).c_str(), length_of(password),
                                    bytes_in(salt), length_of(salt), iterations, EVP_sha256(),
                                    length_of(key), room_in(key)) == 1);
  return key;
}

std::string random_bytes(size_t count) {
  std::string bytes(count, '\0');
  require_success(RAND_bytes(room_in(bytes), length_of(bytes)) == 1);
  return bytes;
}

bool secrets_match(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(room_in(text), bytes_in(bytes), length_of(bytes)));
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int length =
      text.empty() ? 0 : EVP_DecodeBlock(room_in(bytes), bytes_in(text), length_of(text));
  const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  if (length < padding) {
    return std::nullopt;
  }
  bytes.resize(length - padding);
  return to_base64(bytes) == text ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace winnow::crypto
