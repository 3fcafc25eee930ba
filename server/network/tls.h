#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "config/settings.h"

struct ssl_ctx_st;
struct ssl_st;

namespace winnow {

/// Certificates and rules for TLS 1.2 and 1.3. Immutable, so a reload makes another.
class TlsContext {
 public:
  /// Reads the files. Throws F0000 with the name of the one that is at fault.
  static std::shared_ptr<const TlsContext> for_server(const TlsSettings& settings);
  /// Trusts the certificates in `ca_file` or, if that is empty, the system's.
  static std::shared_ptr<const TlsContext> for_client(const std::string& ca_file);

 private:
  friend class TlsStream;

  explicit TlsContext(ssl_ctx_st* handle);

  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> handle_;
};

/// One end of a TLS connection, as a state machine on bytes: it knows no socket. Each call appends
/// what must be sent to `cipher_out`, even if it then throws 08006.
class TlsStream {
 public:
  /// The server's end.
  explicit TlsStream(const TlsContext& context);
  /// The client's, which requires the certificate to be for that name or address.
  TlsStream(const TlsContext& context, const std::string& host);

  /// Takes all of `cipher`, which may be empty for the client's first step.
  void receive(std::string_view cipher, std::string& plain_out, std::string& cipher_out);
  bool is_established() const;

  // These are for after the handshake.
  void send(std::string_view plain, std::string& cipher_out);
  /// Tells the other end that nothing has been cut off.
  void close(std::string& cipher_out);
  /// RFC 5929's tls-server-end-point of the server's own certificate. Empty where it has none.
  std::string certificate_hash() const;

 private:
  void take_output(std::string& cipher_out);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> handle_;
};

}  // namespace winnow
