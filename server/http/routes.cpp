#include "server/http/routes.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "server/access/rights.h"
#include "server/console/console.h"
#include "server/http/backup_exchange.h"
#include "server/http/query_exchange.h"
#include "server/http/uploads/bulk_exchange.h"
#include "server/http/uploads/ingest_exchange.h"
#include "server/http/uploads/otlp_exchange.h"
#include "server/http/uploads/upload_exchange.h"

namespace winnow::http {
namespace {

/// A request, with the name that stands for the star in its route's path.
struct Call {
  const Request& request;
  std::string name;
  const Services& services;
};

Routing query(const Call& call) {
  return std::make_unique<QueryExchange>(call.request, call.services);
}

Routing ingest(const Call& call) {
  return start_ingest(call.name, call.request, call.services);
}

Routing bulk(const Call& call) {
  return start_bulk(call.name, call.request, call.services);
}

template <otlp::Signal Kind>
Routing telemetry(const Call& call) {
  return start_otlp(Kind, call.request, call.services);
}

Routing backup(const Call& call) {
  return start_backup(call.request, call.services);
}

template <Response (*Page)()>
Routing page(const Call& /*call*/) {
  return Page();
}

Response alive() {
  Response response;
  response.body = "{\"status\":\"ok\"}\n";
  return response;
}

/// The ports open after the tables and close as a drain begins, so to answer is to be ready, but
/// for a server that cannot reach its cluster's catalog. Nobody has logged in, so the cause is only
/// logged.
Routing ready(const Call& call) {
  try {
    call.services.engine.database().newest();
    return alive();
  } catch (const Error&) {
    return error_response(
        Error(sqlstate::kCannotConnectNow, "the server cannot follow its cluster"));
  }
}

Routing metrics(const Call& call) {
  Response response;
  response.content_type = "text/plain; version=0.0.4; charset=utf-8";
  response.body = call.services.metrics.render(call.services.engine, call.request.user);
  return response;
}

Routing console_file(const Call& call) {
  return console::serve_file(call.name.empty() ? console::kFrontPage : call.name);
}

struct Route {
  std::string_view path;
  std::array<std::string_view, 2> methods;
  Routing (*start)(const Call&);
  /// What the user's role must give, on some table. The session or the load then checks each table.
  /// Absent where no login is needed.
  std::optional<Right> right;

  bool is_ingest() const { return right == Right::kInsert; }

  /// What stands for the star, which is not empty; or for a path without one, an empty name.
  std::optional<std::string_view> match(std::string_view requested) const {
    const size_t star = path.find('*');
    if (star == std::string_view::npos) {
      return requested == path ? std::optional<std::string_view>("") : std::nullopt;
    }
    const bool matches = requested.size() >= path.size() &&
                         requested.starts_with(path.substr(0, star)) &&
                         requested.ends_with(path.substr(star + 1));
    return matches ? std::optional(requested.substr(star, requested.size() - path.size() + 1))
                   : std::nullopt;
  }
};

constexpr auto kRoutes = std::to_array<Route>({
    {"/query", {"POST", "GET"}, query, Right::kSee},
    {"/ingest/*", {"POST"}, ingest, Right::kInsert},
    {"/v1/logs", {"POST"}, telemetry<otlp::Signal::kLogs>, Right::kInsert},
    {"/v1/traces", {"POST"}, telemetry<otlp::Signal::kTraces>, Right::kInsert},
    {"/es/_bulk", {"POST", "PUT"}, bulk, Right::kInsert},
    {"/es/*/_bulk", {"POST", "PUT"}, bulk, Right::kInsert},
    {"/es", {"GET", "HEAD"}, page<elasticsearch_version>, Right::kSee},
    {"/es/", {"GET", "HEAD"}, page<elasticsearch_version>, Right::kSee},
    {"/es/_cat/health", {"GET", "HEAD"}, page<elasticsearch_health>, Right::kSee},
    {"/es/_cluster/health", {"GET", "HEAD"}, page<elasticsearch_health>, Right::kSee},
    {"/backup", {"POST"}, backup, Right::kAdminister},
    {"/health", {"GET", "HEAD"}, page<alive>, std::nullopt},
    {"/ready", {"GET", "HEAD"}, ready, std::nullopt},
    {"/metrics", {"GET", "HEAD"}, metrics, Right::kRead},
    {"/", {"GET", "HEAD"}, console_file, std::nullopt},
    {"/console/*", {"GET", "HEAD"}, console_file, std::nullopt},
});

void admit(Request& request, const Route& route, Right right, Gate& gate,
           const Services& services) {
  request.client = gate.identify(request.head);
  request.user = find_user(*services.engine.settings(), request.client.login);
  require_role(request.user, right,
               fmt::format("route {}", quote_for_message(request.target.path)));
  // The metrics are wanted most when the server is full.
  if (route.start != metrics) {
    gate.seat(request.client);
  }
}

Response method_not_allowed(const Route& route, std::string_view method) {
  Response response = error_response(
      Status::kMethodNotAllowed,
      not_supported(fmt::format("method {} on {}", quote_for_message(method), route.path)));
  const auto [first, second] = route.methods;
  response.fields.emplace_back("Allow",
                               fmt::format("{}{}{}", first, second.empty() ? "" : ", ", second));
  return response;
}

/// An exchange counts those that come once it exists.
void note_refusal(const Route& route, const Error& error, const Services& services) {
  if (route.is_ingest()) {
    services.metrics.ingest_refused(error);
  }
}

Routing enter(const Route& route, Request& request, Gate& gate, const Services& services) {
  const MessageHead& head = request.head;
  if (route.right) {
    admit(request, route, *route.right, gate, services);
  }
  if (std::ranges::find(route.methods, head.method) == route.methods.end()) {
    return method_not_allowed(route, head.method);
  }
  if (const std::optional<Compression> encoding = content_encoding(head);
      !encoding || (encoding != Compression::kNone && !route.is_ingest())) {
    const Error error =
        not_supported("Content-Encoding " + quote_for_message(*head.field("content-encoding")));
    note_refusal(route, error, services);
    return error_response(Status::kUnsupportedMediaType, error);
  }
  return route.start({request, std::string(*route.match(request.target.path)), services});
}

}  // namespace

Routing route(const MessageHead& head, Gate& gate, const Services& services) {
  Request request{head, Target::parse(head.target)};

  const auto* found = std::ranges::find_if(kRoutes, [&](const Route& candidate) {
    return candidate.match(request.target.path).has_value();
  });
  gate.require_no_foreign_page(head, found == kRoutes.end() || found->right);
  if (found == kRoutes.end()) {
    return error_response(
        Status::kNotFound,
        Error(sqlstate::kUndefinedObject, "no route {}", quote_for_message(request.target.path))
            .with_hint("The routes are /query, /ingest/TABLE, /es/_bulk, /v1/logs, /v1/traces, "
                       "/backup, /health, /ready and /metrics. The console is at /."));
  }
  try {
    return enter(*found, request, gate, services);
  } catch (const Error& error) {
    note_refusal(*found, error, services);
    throw;
  }
}

}  // namespace winnow::http
