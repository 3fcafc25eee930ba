#include "server/http/exchange.h"

#include "core/text.h"

namespace winnow::http {

std::string Request::media_type() const {
  const std::string_view content_type = head.field("content-type").value_or("");
  return to_lower(trim(content_type.substr(0, content_type.find(';'))));
}

}  // namespace winnow::http
