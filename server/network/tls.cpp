#include "server/network/tls.h"

#include <array>
#include <new>
#include <system_error>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "core/error.h"

namespace winnow {
namespace {

/// As ALPN lists them, each after its length.
constexpr std::string_view kApplicationProtocols =
    "\x08"
    "http/1.1"
    "\x0a"
    "postgresql";

/// The first of this thread's errors, which is the cause of the others.
std::string take_tls_error() {
  const auto code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) {
    return std::generic_category().message(ERR_GET_REASON(code));
  }
  const char* reason = ERR_reason_error_string(code);
  return reason ? reason : "unknown error";
}

void require_loaded(int status, std::string_view what, const std::string& path) {
  if (status != 1) {
    throw Error(sqlstate::kConfigFileError, "cannot use {} \"{}\": {}", what, path,
                take_tls_error());
  }
}

/// Otherwise OpenSSL would ask at the terminal.
int give_no_passphrase(char* /*buffer*/, int /*size*/, int /*is_writing*/, void* /*data*/) {
  return -1;
}

int choose_application_protocol(SSL* /*stream*/, const unsigned char** choice,
                                unsigned char* length, const unsigned char* offers,
                                unsigned int offers_length, void* /*data*/) {
  unsigned char* found = nullptr;
  const int outcome = SSL_select_next_proto(
      &found, length, reinterpret_cast<const unsigned char*>(kApplicationProtocols.data()),
      kApplicationProtocols.size(), offers, offers_length);
  *choice = found;
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

}  // namespace

TlsContext::TlsContext(ssl_ctx_st* handle) : handle_(handle, SSL_CTX_free) {
  if (!handle) {
    throw std::bad_alloc();
  }
  SSL_CTX_set_min_proto_version(handle, TLS1_2_VERSION);
  SSL_CTX_set_options(handle, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_mode(handle, SSL_MODE_RELEASE_BUFFERS);
}

std::shared_ptr<const TlsContext> TlsContext::for_server(const TlsSettings& settings) {
  const auto context = std::make_shared<TlsContext>(TlsContext(SSL_CTX_new(TLS_server_method())));
  SSL_CTX* handle = context->handle_.get();
  SSL_CTX_set_session_cache_mode(handle, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(handle, 0);
  SSL_CTX_set_default_passwd_cb(handle, give_no_passphrase);
  SSL_CTX_set_alpn_select_cb(handle, choose_application_protocol, nullptr);

  ERR_clear_error();
  require_loaded(SSL_CTX_use_certificate_chain_file(handle, settings.cert_file.c_str()),
                 "tls.cert_file", settings.cert_file);
  require_loaded(SSL_CTX_use_PrivateKey_file(handle, settings.key_file.c_str(), SSL_FILETYPE_PEM),
                 "tls.key_file", settings.key_file);
  require_loaded(SSL_CTX_check_private_key(handle), "tls.key_file", settings.key_file);
  return context;
}

std::shared_ptr<const TlsContext> TlsContext::for_client(const std::string& ca_file) {
  const auto context = std::make_shared<TlsContext>(TlsContext(SSL_CTX_new(TLS_client_method())));
  SSL_CTX* handle = context->handle_.get();
  SSL_CTX_set_verify(handle, SSL_VERIFY_PEER, nullptr);
  ERR_clear_error();
  require_loaded(ca_file.empty() ? SSL_CTX_set_default_verify_paths(handle)
                                 : SSL_CTX_load_verify_file(handle, ca_file.c_str()),
                 "the trusted certificates", ca_file);
  return context;
}

TlsStream::TlsStream(const TlsContext& context)
    : handle_(SSL_new(context.handle_.get()), SSL_free) {
  if (handle_) {
    SSL_set_bio(handle_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }
  if (!handle_ || !SSL_get_rbio(handle_.get()) || !SSL_get_wbio(handle_.get())) {
    throw std::bad_alloc();
  }
  SSL_set_accept_state(handle_.get());
}

TlsStream::TlsStream(const TlsContext& context, const std::string& host) : TlsStream(context) {
  SSL* stream = handle_.get();
  SSL_set_connect_state(stream);
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(stream), host.c_str()) != 1) {
    std::string name = host;
    if (SSL_set1_host(stream, name.c_str()) != 1 ||
        SSL_ctrl(stream, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data()) !=
            1) {
      throw Error(sqlstate::kConnectionFailure, "TLS cannot name the host {}",
                  quote_for_message(host));
    }
  }
}

void TlsStream::receive(std::string_view cipher, std::string& plain_out, std::string& cipher_out) {
  SSL* stream = handle_.get();
  ERR_clear_error();
  size_t length = 0;
  if (!cipher.empty() &&
      BIO_write_ex(SSL_get_rbio(stream), cipher.data(), cipher.size(), &length) != 1) {
    throw std::bad_alloc();
  }
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  while (SSL_read_ex(stream, record.data(), record.size(), &length) == 1) {
    plain_out.append(record.data(), length);
  }

  const int outcome = SSL_get_error(stream, 0);
  take_output(cipher_out);
  if (outcome == SSL_ERROR_ZERO_RETURN) {
    // Whatever follows the other end's close is dropped, and must not pile up.
    BIO_reset(SSL_get_rbio(stream));
  } else if (outcome != SSL_ERROR_WANT_READ) {
    const auto verdict = SSL_get_verify_result(stream);
    throw Error(sqlstate::kConnectionFailure, "TLS failed: {}",
                verdict == X509_V_OK ? take_tls_error() : X509_verify_cert_error_string(verdict));
  }
}

bool TlsStream::is_established() const {
  return SSL_is_init_finished(handle_.get()) == 1;
}

void TlsStream::send(std::string_view plain, std::string& cipher_out) {
  ERR_clear_error();
  size_t length = 0;
  const bool is_sent =
      plain.empty() || SSL_write_ex(handle_.get(), plain.data(), plain.size(), &length) == 1;
  take_output(cipher_out);
  if (!is_sent) {
    throw Error(sqlstate::kConnectionFailure, "TLS failed: {}", take_tls_error());
  }
}

void TlsStream::close(std::string& cipher_out) {
  SSL_shutdown(handle_.get());
  take_output(cipher_out);
}

std::string TlsStream::certificate_hash() const {
  X509* certificate = SSL_get_certificate(handle_.get());
  int signing_hash = NID_undef;
  if (X509_get_signature_info(certificate, &signing_hash, nullptr, nullptr, nullptr) != 1) {
    return {};
  }
  const EVP_MD* kind = signing_hash == NID_md5 || signing_hash == NID_sha1
                           ? EVP_sha256()
                           : EVP_get_digestbyname(OBJ_nid2sn(signing_hash));
  std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
  unsigned int length = 0;
  if (!kind || X509_digest(certificate, kind, hash.data(), &length) != 1) {
    return {};
  }
  return {hash.begin(), hash.begin() + length};
}

void TlsStream::take_output(std::string& cipher_out) {
  BIO* pending = SSL_get_wbio(handle_.get());
  char* bytes = nullptr;
  if (const auto length = BIO_get_mem_data(pending, &bytes); length > 0) {
    cipher_out.append(bytes, length);
    BIO_reset(pending);
  }
}

}  // namespace winnow
