#include "server/access/scram.h"

#include <algorithm>
#include <array>

#include "core/crypto.h"
#include "core/error.h"

namespace winnow {
namespace {

constexpr auto kMechanisms =
    std::to_array<std::string_view>({"SCRAM-SHA-256-PLUS", "SCRAM-SHA-256"});

Error malformed_scram(std::string_view fault) {
  return Error(sqlstate::kProtocolViolation, "malformed SCRAM message: {}", fault);
}

std::string_view take_field(std::string_view& message) {
  const size_t comma = message.find(',');
  const std::string_view field = message.substr(0, comma);
  message.remove_prefix(comma == std::string_view::npos ? message.size() : comma + 1);
  return field;
}

std::string_view take_attribute(std::string_view& message, char name) {
  const std::string_view field = take_field(message);
  if (field.size() < 2 || field[0] != name || field[1] != '=') {
    throw malformed_scram(fmt::format("expected the attribute {}", name));
  }
  return field.substr(2);
}

}  // namespace

std::span<const std::string_view> ScramExchange::mechanisms() const {
  return std::span(kMechanisms).subspan(certificate_hash_.empty() ? 1 : 0);
}

void ScramExchange::agree_on_binding(std::string_view mechanism, std::string_view& message) {
  if (std::ranges::count(mechanisms(), mechanism) == 0) {
    throw Error(sqlstate::kProtocolViolation,
                "client selected an invalid SASL authentication mechanism");
  }
  const bool binds = mechanism == kMechanisms.front();
  const std::string_view flag = take_field(message);
  // "y" means that the client could bind and saw no offer, so someone has taken the offer out.
  const bool is_agreed = binds ? flag == "p=tls-server-end-point"
                               : flag == "n" || (flag == "y" && certificate_hash_.empty());
  if (!is_agreed) {
    throw Error(sqlstate::kInvalidAuthorization, "SCRAM channel binding negotiation error");
  }
  if (!take_field(message).empty()) {
    throw not_supported("an authorization identity in SCRAM");
  }
  binding_ = fmt::format("{},,{}", flag, binds ? certificate_hash_ : "");
}

std::string ScramExchange::challenge(std::string_view mechanism, std::string_view message) {
  agree_on_binding(mechanism, message);
  const std::string_view bare = message;
  // The name that counts is that of the start-up packet.
  take_attribute(message, 'n');
  const std::string_view client_nonce = take_attribute(message, 'r');
  if (client_nonce.empty() ||
      !std::ranges::all_of(client_nonce, [](char c) { return c > ' ' && c <= '~'; })) {
    throw malformed_scram("the nonce is not printable");
  }

  nonce_.insert(0, client_nonce);
  std::string answer = fmt::format("r={},s={},i={}", nonce_, crypto::to_base64(verifier_.salt),
                                   verifier_.iterations);
  transcript_ = fmt::format("{},{},", bare, answer);
  return answer;
}

std::optional<std::string> ScramExchange::conclude(std::string_view message) const {
  const size_t proof_start = message.rfind(",p=");
  std::string key = proof_start == std::string_view::npos
                        ? ""
                        : crypto::from_base64(message.substr(proof_start + 3)).value_or("");
  if (key.size() != crypto::kDigestBytes) {
    throw malformed_scram("it has no proof");
  }
  const std::string transcript = transcript_ + std::string(message.substr(0, proof_start));
  if (crypto::from_base64(take_attribute(message, 'c')) != binding_) {
    throw Error(sqlstate::kInvalidAuthorization, "SCRAM channel binding check failed");
  }
  if (take_attribute(message, 'r') != nonce_) {
    throw malformed_scram("the nonce does not match");
  }

  // The proof is the client's key under a mask that both sides can work out.
  const std::string mask = crypto::hmac_sha256(verifier_.stored_key, transcript);
  std::ranges::transform(key, mask, key.begin(),
                         [](char left, char right) { return static_cast<char>(left ^ right); });
  if (!crypto::secrets_match(crypto::sha256(key), verifier_.stored_key)) {
    return std::nullopt;
  }
  return "v=" + crypto::to_base64(crypto::hmac_sha256(verifier_.server_key, transcript));
}

}  // namespace winnow
