#include "server/postgres/authentication.h"

#include "core/crypto.h"
#include "server/postgres/message.h"

namespace winnow::postgres {
namespace {

constexpr char kAuthenticationRequest = 'R';
constexpr int32_t kSaslBegin = 10;
constexpr int32_t kSaslContinue = 11;
constexpr int32_t kSaslFinal = 12;
constexpr size_t kNonceBytes = 18;

void write_sasl_step(int32_t step, std::string_view data, std::string& out) {
  MessageWriter message(out, kAuthenticationRequest);
  message.integer(step);
  out += data;
}

}  // namespace

Authentication::Authentication(PasswordVerifier verifier, const Peer& peer, std::string& out)
    : exchange_(std::move(verifier), peer.certificate_hash,
                crypto::to_base64(crypto::random_bytes(kNonceBytes))) {
  MessageWriter message(out, kAuthenticationRequest);
  message.integer(kSaslBegin);
  for (const std::string_view mechanism : exchange_.mechanisms()) {
    message.string(mechanism);
  }
  message.byte('\0');
}

Authentication::Outcome Authentication::advance(std::string_view body, std::string& out) {
  if (!exchange_.has_challenged()) {
    MessageReader reader(body);
    const std::string_view mechanism = reader.string();
    const std::string_view first = reader.bytes(reader.integer<uint32_t>());
    reader.finish();
    write_sasl_step(kSaslContinue, exchange_.challenge(mechanism, first), out);
    return Outcome::kUndecided;
  }
  const std::optional<std::string> signature = exchange_.conclude(body);
  if (!signature) {
    return Outcome::kRefused;
  }
  write_sasl_step(kSaslFinal, *signature, out);
  return Outcome::kAccepted;
}

}  // namespace winnow::postgres
