#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "config/settings.h"
#include "server/network/peer.h"
#include "server/session/client.h"

namespace winnow {

/// Counts the clients that each port serves. One takes a seat only once it has logged in, so
/// strangers cannot take them all, and a cancel or a health check needs none. Thread-safe.
class Seats {
 public:
  class Seat {
   public:
    /// Throws 53300 past max_connections or max_connections_per_user.
    Seat(Seats& seats, Protocol protocol, std::string user_name, const LimitSettings& limits);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    const std::string& user_name() const { return user_name_; }

   private:
    Seats& seats_;
    Protocol protocol_;
    std::string user_name_;
  };

 private:
  std::mutex mutex_;  ///< Guards both.
  std::map<Protocol, size_t> taken_;
  std::map<std::pair<Protocol, std::string>, size_t> taken_by_user_;
};

/// Throws 53300 if a port with that many sockets open should close the next unanswered. Up to then
/// there is room to tell clients without a seat why.
void require_room_for_socket(size_t open_count, const LimitSettings& limits);

/// Throws 28000 for a peer in the clear, unless tls.plain_clients allows it.
void require_encryption(const Peer& peer, const TlsSettings& settings);

}  // namespace winnow
