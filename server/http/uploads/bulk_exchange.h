#pragma once

#include <memory>
#include <string>

#include "server/http/exchange.h"
#include "server/services.h"

/// As much of Elasticsearch as shippers need.
namespace winnow::http {

/// POST /es/_bulk, or with a `default_index`, /es/INDEX/_bulk.
std::unique_ptr<Exchange> start_bulk(std::string default_index, const Request& request,
                                     const Services& services);

/// Whether a refusal that may pass must be broken off. rsyslog never looks at the status, and drops
/// its batch on any answer that arrives whole.
bool would_drop_batch(const MessageHead& request, Status status);

/// What shippers ask before they send.
Response elasticsearch_version();
Response elasticsearch_health();

}  // namespace winnow::http
