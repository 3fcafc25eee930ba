#pragma once

#include <string>
#include <string_view>

#include "server/http/message_parser.h"
#include "server/http/response.h"
#include "server/http/url.h"
#include "server/session/client.h"

namespace winnow::http {

struct Request {
  const MessageHead& head;
  Target target;
  // Both mean nothing on a route that needs no login.
  Client client = {};
  User user = {};

  /// The Content-Type, in lower case and without its parameters.
  std::string media_type() const;
};

/// One request on its way to its answer. It is destroyed without respond if the body is cut off.
/// What it throws is answered as an error, provided that no piece of the answer has gone.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// The next piece of the request's body.
  virtual void receive(std::string_view piece) = 0;
  /// Called once the body is whole, and again for as long as the answer is kContinued.
  virtual Response respond() = 0;
  /// The answer for what it has thrown.
  virtual Response refuse(const Error& error) const { return error_response(error); }
};

}  // namespace winnow::http
