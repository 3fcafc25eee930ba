#include "server/http/uploads/bulk_exchange.h"

#include <algorithm>
#include <chrono>

#include "core/version.h"
#include "server/http/uploads/upload_exchange.h"
#include "server/ingest/shippers/bulk_load.h"
#include "server/json.h"

namespace winnow::http {
namespace {

/// Elastic's clients refuse an answer without this field.
Response answer_with(std::string body) {
  Response response;
  response.fields.emplace_back("X-Elastic-Product", "Elasticsearch");
  response.body = std::move(body);
  return response;
}

void append_item(const BulkLoad::Item& item, std::string& out) {
  out += fmt::format(R"({{"{}":{{"_index":)", name_of(item.verb));
  append_json_string(item.table_name, out);
  if (!item.is_rejected) {
    out += R"(,"status":201,"result":"created"}})";
    return;
  }
  out += R"(,"status":400,"error":{"type":"document_parsing_exception","reason":)";
  append_json_string(item.reason.empty() ? "see table ingest_rejects" : item.reason, out);
  out += "}}}";
}

/// Its parameters, such as refresh and pipeline, are ignored: shippers send them unasked.
class BulkExchange final : public UploadExchange {
 public:
  BulkExchange(std::string default_index, const Request& request, const Services& services)
      : UploadExchange(request, services.metrics),
        load_(services.engine, std::move(default_index), ingest_options(request)) {}

 private:
  void take(std::string_view bytes) override { load_.write(bytes); }

  Response commit() override {
    for (const TableReport& report : load_.commit()) {
      metrics().ingested(report);
    }
    const std::vector<BulkLoad::Item>& items = load_.items();
    const auto took = std::chrono::steady_clock::now() - started_;
    std::string body =
        fmt::format(R"({{"took":{},"errors":{},"items":[)", took / std::chrono::milliseconds(1),
                    std::ranges::any_of(items, &BulkLoad::Item::is_rejected));
    for (const BulkLoad::Item& item : items) {
      body += body.back() == '[' ? "" : ",";
      append_item(item, body);
    }
    body += "]}\n";
    return answer_with(std::move(body));
  }

  BulkLoad load_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

std::unique_ptr<Exchange> start_bulk(std::string default_index, const Request& request,
                                     const Services& services) {
  return std::make_unique<BulkExchange>(std::move(default_index), request, services);
}

bool would_drop_batch(const MessageHead& request, Status status) {
  // As far as can be told: it uses libcurl, and gives no name.
  const bool is_rsyslog = request.target.starts_with("/es/") && request.method == "POST" &&
                          !request.field("user-agent") && request.field("accept") == "*/*";
  return is_rsyslog && (status >= Status::kInternalServerError || status == Status::kUnauthorized ||
                        status == Status::kForbidden);
}

// Shippers choose their dialect by the number. Under 8 they would send types of documents.
Response elasticsearch_version() {
  return answer_with(
      fmt::format(R"({{"name":"winnow","cluster_name":"winnow","version":{{"number":"8.11.0",)"
                  R"("build_flavor":"default","winnow":"{}"}}}})"
                  "\n",
                  kVersion));
}

Response elasticsearch_health() {
  return answer_with("{\"cluster_name\":\"winnow\",\"status\":\"green\"}\n");
}

}  // namespace winnow::http
