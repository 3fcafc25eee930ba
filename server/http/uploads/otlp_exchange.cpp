#include "server/http/uploads/otlp_exchange.h"

#include <protozero/pbf_writer.hpp>

#include "server/http/uploads/upload_exchange.h"
#include "server/ingest/shippers/otlp_load.h"
#include "server/json.h"

namespace winnow::http {
namespace {

constexpr std::string_view kProtobufType = "application/x-protobuf";

// The answer has one field. That, and the Status of a refusal, each have a number and a message.
constexpr otlp::Tag kPartialSuccessTag = 1;
constexpr otlp::Tag kNumberTag = 1;
constexpr otlp::Tag kMessageTag = 2;

// gRPC's codes, which a Status holds.
constexpr int64_t kInvalidArgument = 3;
constexpr int64_t kUnavailable = 14;

std::string number_and_message(int64_t number, const std::string& message) {
  std::string bytes;
  protozero::pbf_writer writer(bytes);
  writer.add_int64(kNumberTag, number);
  writer.add_string(kMessageTag, message);
  return bytes;
}

std::string describe_rejections(const TableReport& report) {
  return fmt::format(
      "kept in table ingest_rejects{}",
      report.rejections.empty() ? "" : "; the first is " + report.rejections.front().reason);
}

class OtlpExchange final : public UploadExchange {
 public:
  OtlpExchange(otlp::Signal signal, bool is_json, const Request& request, const Services& services)
      : UploadExchange(request, services.metrics),
        signal_(signal),
        is_json_(is_json),
        load_(services.engine, signal, is_json, ingest_options(request)) {}

  Response refuse(const Error& error) const override {
    Response response = UploadExchange::refuse(error);
    const int64_t code =
        response.status >= Status::kInternalServerError ? kUnavailable : kInvalidArgument;
    if (is_json_) {
      response.body = fmt::format(R"({{"code":{},"message":)", code);
      append_json_string(error.message(), response.body);
      response.body += '}';
    } else {
      response.content_type = kProtobufType;
      response.body = number_and_message(code, error.message());
    }
    return response;
  }

 private:
  void take(std::string_view bytes) override { load_.write(bytes); }

  Response commit() override {
    const TableReport report = load_.commit(unpacking_limit());
    metrics().ingested(report);

    Response response;
    response.content_type = is_json_ ? kJsonType : kProtobufType;
    response.body = is_json_ ? "{}" : "";
    if (report.counts.rejected_rows > 0 || !report.notices.empty()) {
      response.body = partial_success(report);
    }
    return response;
  }

  std::string partial_success(const TableReport& report) const {
    const auto count = static_cast<int64_t>(report.counts.rejected_rows);
    const std::string message = count == 0 ? report.notices.front() : describe_rejections(report);
    std::string body;
    if (!is_json_) {
      protozero::pbf_writer(body).add_message(kPartialSuccessTag,
                                              number_and_message(count, message));
      return body;
    }
    body = fmt::format(R"({{"partialSuccess":{{"rejected{}":"{}","errorMessage":)",
                       signal_ == otlp::Signal::kLogs ? "LogRecords" : "Spans", count);
    append_json_string(message, body);
    return body + "}}";
  }

  otlp::Signal signal_;
  bool is_json_;
  OtlpLoad load_;
};

}  // namespace

Routing start_otlp(otlp::Signal signal, const Request& request, const Services& services) {
  const std::string type = request.media_type();
  if (type != kJsonType && type != kProtobufType && type != "application/protobuf") {
    const Error error = not_supported("Content-Type " + quote_for_message(type))
                            .with_hint("OTLP is application/x-protobuf or application/json.");
    services.metrics.ingest_refused(error);
    return error_response(Status::kUnsupportedMediaType, error);
  }
  return std::make_unique<OtlpExchange>(signal, type == kJsonType, request, services);
}

}  // namespace winnow::http
