#include "server/access/admission.h"

#include "core/error.h"
#include "server/network/loopback.h"

namespace winnow {
namespace {

Error too_many_connections(std::string_view whose, std::string_view setting, size_t limit) {
  return Error(sqlstate::kTooManyConnections, "too many connections{}: {} is {}", whose, setting,
               limit)
      .exceeding(setting);
}

}  // namespace

Seats::Seat::Seat(Seats& seats, Protocol protocol, std::string user_name,
                  const LimitSettings& limits)
    : seats_(seats), protocol_(protocol), user_name_(std::move(user_name)) {
  const std::lock_guard lock(seats.mutex_);
  size_t& taken = seats.taken_[protocol];
  if (taken >= limits.max_connections) {
    throw too_many_connections("", "max_connections", limits.max_connections);
  }
  size_t& own = seats.taken_by_user_[{protocol, user_name_}];
  if (limits.max_connections_per_user > 0 && own >= limits.max_connections_per_user) {
    throw too_many_connections(" for user " + quote_for_message(user_name_),
                               "max_connections_per_user", limits.max_connections_per_user);
  }
  ++own;
  ++taken;
}

Seats::Seat::~Seat() {
  const std::lock_guard lock(seats_.mutex_);
  --seats_.taken_[protocol_];
  if (const auto own = seats_.taken_by_user_.find({protocol_, user_name_}); --own->second == 0) {
    seats_.taken_by_user_.erase(own);
  }
}

void require_room_for_socket(size_t open_count, const LimitSettings& limits) {
  constexpr size_t kSpareSockets = 1000;
  if (open_count >= limits.max_connections + kSpareSockets) {
    throw too_many_connections("", "max_connections", limits.max_connections);
  }
}

void require_encryption(const Peer& peer, const TlsSettings& settings) {
  const bool is_excused = settings.plain_clients == "all" ||
                          (settings.plain_clients == "loopback" && is_loopback(peer.address));
  if (peer.can_encrypt && !peer.is_encrypted && !is_excused) {
    throw Error(sqlstate::kInvalidAuthorization, "this server requires TLS")
        .with_hint(
            "Use https, or sslmode=require. The setting tls.plain_clients makes exceptions.");
  }
}

}  // namespace winnow
