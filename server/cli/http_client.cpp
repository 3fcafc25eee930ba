#include "server/cli/http_client.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <sys/sendfile.h>
#include <unistd.h>

#include "core/error.h"
#include "server/cli/server_error.h"
#include "server/http/message_parser.h"
#include "server/http/url.h"
#include "server/network/tls.h"

namespace winnow {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr int kStatusOk = 200;
constexpr size_t kReadBytes = size_t{64} << 10;
/// How much of an answer's end is kept, to find the error in it.
constexpr size_t kKeptTailBytes = size_t{16} << 10;

/// Anything else could end a header and start another.
bool is_visible_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

struct Url {
  bool is_https;
  std::string_view authority;
  std::string_view base_path;  ///< Without a slash at its end.

  static Url parse(std::string_view url) {
    const bool is_https = url.starts_with("https://");
    const std::string_view scheme = is_https ? "https://" : "http://";
    if (url.find('@') != std::string_view::npos) {
      throw Error(sqlstate::kInvalidParameterValue,
                  "the URL must be like http://HOST:PORT, with no name or password")
          .with_hint("Put a token in WINNOW_TOKEN.");
    }
    if (!url.starts_with(scheme) || !is_visible_ascii(url) ||
        url.find_first_of("?#") != std::string_view::npos) {
      throw Error(sqlstate::kInvalidParameterValue, "the URL must be like http://HOST:PORT, not {}",
                  quote_for_message(url));
    }
    url.remove_prefix(scheme.size());
    url = url.substr(0, url.find_last_not_of('/') + 1);
    const std::string_view authority = url.substr(0, url.find('/'));
    return {is_https, authority, url.substr(authority.size())};
  }
};

std::string request_head(const Url& url, std::string_view target, std::string_view content_type,
                         std::string_view token) {
  if (!is_visible_ascii(token)) {
    throw Error(sqlstate::kInvalidParameterValue, "WINNOW_TOKEN has characters that no token has");
  }
  return fmt::format(
      "POST {}{} HTTP/1.1\r\nHost: {}\r\nContent-Type: {}\r\nTransfer-Encoding: chunked\r\n"
      "Connection: close\r\n{}\r\n",
      url.base_path, target, url.authority, content_type,
      token.empty() ? "" : fmt::format("Authorization: Bearer {}\r\n", token));
}

}  // namespace

struct HttpPost::Socket {
  void start_tls(const TlsContext& trust, const std::string& host) {
    std::string hello;
    tls.emplace(trust, host).receive("", input, hello);
    write_raw(hello);
    while (!tls->is_established()) {
      if (!read()) {
        throw Error(sqlstate::kConnectionFailure, "the connection ended during the TLS handshake");
      }
    }
  }

  /// Returns false if the connection is broken. The answer may be there to read all the same.
  template <typename... Pieces>
  bool write(const Pieces&... pieces) {
    if (!tls) {
      return write_raw(pieces...);
    }
    std::string cipher;
    (tls->send(pieces, cipher), ...);
    return write_raw(cipher);
  }

  template <typename... Pieces>
  bool write_raw(const Pieces&... pieces) {
    error_code error;
    asio::write(stream, std::array{asio::buffer(std::string_view(pieces))...}, error);
    return !error;
  }

  /// As write, for the next bytes of a file. If sendfile fails, the rest is read and written. That
  /// works where sendfile is not supported, and otherwise shows which end is at fault.
  bool write_from(int descriptor, size_t size) {
    const auto on_broken_pipe = std::signal(SIGPIPE, SIG_IGN);
    for (ssize_t sent = 0;
         size > 0 && (sent = ::sendfile(stream.native_handle(), descriptor, nullptr, size)) > 0;) {
      size -= sent;
    }
    std::signal(SIGPIPE, on_broken_pipe);

    for (std::string buffer(size, '\0'); size > 0;) {
      const ssize_t count = ::read(descriptor, buffer.data(), size);
      if (count <= 0) {
        throw std::system_error(count < 0 ? errno : ENODATA, std::generic_category());
      }
      if (!write_raw(std::string_view(buffer).substr(0, count))) {
        return false;
      }
      size -= count;
    }
    return true;
  }

  /// Appends to `input` what arrives next. Returns false at the end of the connection.
  bool read() {
    std::array<char, kReadBytes> buffer;
    error_code error;
    const std::string_view bytes(buffer.data(), stream.read_some(asio::buffer(buffer), error));
    if (tls) {
      std::string reply;
      tls->receive(bytes, input, reply);
      write_raw(reply);
    } else {
      input += bytes;
    }
    return !error;
  }

  /// Does not wait. Not all that arrives under TLS is a part of the answer.
  bool has_input() {
    if (error_code ignored; input.empty() && stream.available(ignored) > 0) {
      read();
    }
    return !input.empty();
  }

  asio::io_context context;
  tcp::socket stream{context};
  std::optional<TlsStream> tls;
  std::string input;
};

HttpPost::HttpPost(const ServerAddress& server, std::string_view target,
                   std::string_view content_type)
    : socket_(std::make_unique<Socket>()) {
  const Url url = Url::parse(server.url);
  const std::string head = request_head(url, target, content_type, server.token);
  const auto [host, port] = http::Authority::split(url.authority);
  try {
    tcp::resolver resolver(socket_->context);
    asio::connect(socket_->stream, resolver.resolve(host,
                                                    !port.empty()  ? port
                                                    : url.is_https ? "443"
                                                                   : "80",
                                                    tcp::resolver::numeric_service));
    socket_->stream.set_option(tcp::no_delay(true));
  } catch (const boost::system::system_error& error) {
    throw Error(sqlstate::kConnectionFailure, "cannot connect to {}: {}", server.url,
                error.code().message())
        .with_hint("Start a server with `winnow serve`, or name another with --url.");
  }
  if (url.is_https) {
    const std::shared_ptr<const TlsContext> trust = TlsContext::for_client(server.ca_file);
    try {
      socket_->start_tls(*trust, std::string(host));
    } catch (Error& error) {
      throw std::move(error)
          .within("cannot connect to " + server.url)
          .with_hint(
              "The server needs a certificate for that host, from an authority that the system or "
              "--ca-file lists.");
    }
  }
  is_cut_short_ = !socket_->write(head);
}

HttpPost::~HttpPost() = default;

bool HttpPost::send(std::string_view prefix, std::string_view bytes) {
  // A chunk of no bytes would end the body.
  if (const size_t size = prefix.size() + bytes.size(); size > 0 && !is_cut_short_) {
    is_cut_short_ = socket_->has_input() ||
                    !socket_->write(fmt::format("{:x}\r\n", size), prefix, bytes, "\r\n");
  }
  return !is_cut_short_;
}

bool HttpPost::takes_files() const {
  return !socket_->tls;
}

bool HttpPost::send_from(std::string_view prefix, int descriptor, size_t size) {
  is_cut_short_ = is_cut_short_ || socket_->has_input() ||
                  !socket_->write(fmt::format("{:x}\r\n", prefix.size() + size), prefix) ||
                  !socket_->write_from(descriptor, size) || !socket_->write("\r\n");
  return !is_cut_short_;
}

void HttpPost::finish(const std::function<void(std::string_view)>& receive) {
  if (!is_cut_short_) {
    socket_->write("0\r\n\r\n");
  }

  http::MessageParser parser(http::MessageParser::Kind::kResponse);
  std::string& input = socket_->input;
  std::string tail;
  do {
    std::string_view unread = input;
    if (parser.read_head(unread)) {
      for (auto piece = parser.read_body(unread); !piece.empty();
           piece = parser.read_body(unread)) {
        tail.erase(0, tail.size() - std::min(tail.size(), kKeptTailBytes)).append(piece);
        if (parser.head().status == kStatusOk) {
          receive(piece);
        }
      }
    }
    input.erase(0, input.size() - unread.size());
  } while (!parser.is_done() && socket_->read());

  const int status = parser.head().status;
  if (parser.is_done() && status == kStatusOk) {
    return;
  }
  if (std::optional<ServerError> error = ServerError::find_in(tail)) {
    throw std::move(*error);
  }
  if (status != 0 && status != kStatusOk) {
    throw Error(sqlstate::kProtocolViolation, "the server answered {}: {}", status,
                quote_for_message(tail));
  }
  throw Error(sqlstate::kConnectionFailure, "the connection ended before the server's answer did");
}

std::string HttpPost::finish() {
  std::string answer;
  finish([&](std::string_view piece) { answer += piece; });
  return answer;
}

}  // namespace winnow
