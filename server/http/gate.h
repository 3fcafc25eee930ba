#pragma once

#include <optional>

#include "server/http/message_parser.h"
#include "server/services.h"

namespace winnow::http {

/// Decides, for each request of one connection, who is asking and whether they may come in.
class Gate {
 public:
  Gate(const Services& services, const Peer& peer) : services_(services), peer_(peer) {}

  /// For every request. Throws 42501 for one that a web page of another origin may have made,
  /// unless it is a link that was followed to a route that needs no login.
  void require_no_foreign_page(const MessageHead& head, bool needs_login) const;

  /// For those that need a login. Throws 28000 or 28P01 without a good one.
  Client identify(const MessageHead& head) const;

  /// The connection keeps its seat until it closes. Throws 53300 if there is none.
  void seat(const Client& client);
  bool is_seated() const { return seat_.has_value(); }

 private:
  Login log_in(std::string_view authorization, const Settings& settings) const;

  const Services& services_;
  const Peer& peer_;
  std::optional<Seats::Seat> seat_;
};

}  // namespace winnow::http
