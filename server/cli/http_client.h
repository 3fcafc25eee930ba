#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace winnow {

/// Where the client commands find their server.
struct ServerAddress {
  std::string url = "http://127.0.0.1:8477";
  std::string token;    ///< Sent as a bearer token unless it is empty.
  std::string ca_file;  ///< For https. Empty for the system's certificates.
};

/// One POST, whose body and answer both stream. Every call blocks, and throws Error if the server
/// cannot be reached. A request that is destroyed before it is finished is cut off, which the
/// server can tell.
class HttpPost {
 public:
  /// `target` is a path and a query, already encoded.
  HttpPost(const ServerAddress& server, std::string_view target, std::string_view content_type);
  ~HttpPost();

  /// Sends the next piece of the body, `prefix` and then `bytes`. Returns false once the server has
  /// answered or gone, which makes the rest pointless; finish then tells why.
  bool send(std::string_view prefix, std::string_view bytes);

  /// Whether send_from can be used, which it cannot under TLS.
  bool takes_files() const;
  /// As send, for the next `size` bytes of a file, which the kernel then need not copy. Throws
  /// std::system_error if they cannot be read, with ENODATA if the file has shrunk.
  bool send_from(std::string_view prefix, int descriptor, size_t size);

  /// Ends the body, and gives `receive` each piece of the answer. Throws the server's error if it
  /// refused the request or broke its answer off.
  void finish(const std::function<void(std::string_view)>& receive);
  /// The same for an answer that is to be held whole.
  std::string finish();

 private:
  struct Socket;

  std::unique_ptr<Socket> socket_;
  bool is_cut_short_ = false;
};

}  // namespace winnow
