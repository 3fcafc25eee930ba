#include "server/cli/server_error.h"

#include "core/error.h"
#include "server/json.h"

namespace winnow {

std::optional<ServerError> ServerError::find_in(std::string_view answer) {
  // Quotes inside a JSON string are escaped, so the error's own text cannot hold this.
  const size_t start = answer.rfind(R"("error":{"code":)");
  if (start == std::string_view::npos) {
    return std::nullopt;
  }
  try {
    const Json object = Json::parse_object(fmt::format("{{{}", answer.substr(start)));
    const Json& fields = object.at("error");
    const Json* position = fields.find("position");
    const Json* hint = fields.find("hint");

    ServerError error;
    error.message =
        fmt::format("{} (SQLSTATE {}{})", fields.at("message").text, fields.at("code").text,
                    position ? ", at character " + position->text : "");
    error.hint = hint ? hint->text : "";
    return error;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace winnow
