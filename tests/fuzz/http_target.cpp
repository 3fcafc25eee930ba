// Bytes into HTTP, and through it into every route.

#include <charconv>

#include "core/jsonb/jsonb_text.h"
#include "core/text.h"
#include "server/access/verifiers.h"
#include "server/http/http_conversation.h"
#include "tests/fuzz/dialogue.h"
#include "tests/fuzz/finding.h"
#include "tests/fuzz/packing.h"
#include "tests/fuzz/sandbox.h"

namespace winnow::fuzz {
namespace {

constexpr std::string_view kLineEnd = "\r\n";

/// Reads the server's answers as a strict client would. A step of the conversation gives a head, a
/// piece of a body, or both.
class HttpListener {
 public:
  explicit HttpListener(bool is_locked_out) : is_locked_out_(is_locked_out) {}

  void hear(std::string_view output) {
    constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    if (!is_in_body_ && output.starts_with(kContinue)) {
      expect(!is_locked_out_, "a stranger is asked for a body");
      output.remove_prefix(kContinue.size());
    }
    if (!is_in_body_ && !output.empty()) {
      read_head(output);
    }
    if (is_in_body_) {
      read_body(output);
    }
  }

  Verdict verdict() const { return verdict_; }

 private:
  struct Answer {
    bool is_success = false;
    bool is_json = false;
    bool is_chunked = false;
    std::optional<size_t> length;
    std::string body;
  };

  void read_head(std::string_view& output) {
    expect(!is_last_ && output.starts_with("HTTP/1.1 ") && output.find("\r\n\r\n") != output.npos,
           "an answer has no head, or follows the last", output);
    std::string_view head = take_until(output, "\r\n\r\n");
    answer_ = {};
    answer_.is_success = take_until(head, kLineEnd) == "HTTP/1.1 200 OK";
    verdict_ = answer_.is_success ? verdict_ : Verdict::kRefused;
    while (!head.empty()) {
      read_field(take_until(head, kLineEnd));
    }
    expect(answer_.length || answer_.is_chunked || is_last_, "an answer has no end");
    // The answer to HEAD has a length and no body.
    is_in_body_ = !answer_.length || !output.empty();
  }

  void read_field(std::string_view line) {
    expect(line.find(": ") != line.npos && line.find_first_of(kLineEnd) == line.npos,
           "a field is malformed", line);
    answer_.is_json = answer_.is_json || line == "Content-Type: application/json";
    answer_.is_chunked = answer_.is_chunked || line == "Transfer-Encoding: chunked";
    is_last_ = is_last_ || line == "Connection: close";
    if (take_until(line, ": ") == "Content-Length") {
      answer_.length = read_size(line, 10);
    }
  }

  void read_body(std::string_view output) {
    if (answer_.length) {
      expect(output.size() == answer_.length, "a body is not of its length", output);
      answer_.body = output;
      end_body();
    }
    while (answer_.is_chunked && !output.empty()) {
      const size_t size = read_size(take_until(output, kLineEnd), 16);
      expect(is_in_body_ && size <= output.size() && output.substr(size).starts_with(kLineEnd),
             "a chunk is malformed", output);
      answer_.body += output.substr(0, size);
      output.remove_prefix(size + kLineEnd.size());
      if (size == 0) {
        end_body();
      }
    }
  }

  void end_body() {
    is_in_body_ = false;
    const std::string& body = answer_.body;
    expect(!is_locked_out_ || !answer_.is_success || body == "{\"status\":\"ok\"}\n",
           "a stranger is past the login", body);
    if (!answer_.is_json) {
      return;
    }
    try {
      require_valid_text(body);
      parse_jsonb(body);
    } catch (const Error& error) {
      // JSON may be deeper than jsonb, and may have \u0000.
      expect(error.state() != sqlstate::kInvalidTextRepresentation &&
                 find_invalid_text(body) == body.npos,
             "a body is not JSON", body);
    }
  }

  static size_t read_size(std::string_view digits, int base) {
    size_t size = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size, base);
    expect(error == std::errc() && end == digits.end(), "a size is malformed", digits);
    return size;
  }

  bool is_locked_out_;
  Answer answer_;
  bool is_in_body_ = false;
  bool is_last_ = false;
  Verdict verdict_ = Verdict::kAccepted;
};

/// Gives a request's body its packing, and its length or its chunks.
std::string frame_request(std::string_view request, const Input& input) {
  std::string framed(take_until(request, "\r\n\r\n"));
  const std::string body = pack_as_asked(request, input);
  if (!input.has("chunked")) {
    return framed + fmt::format("\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
  }
  framed += "\r\nTransfer-Encoding: chunked\r\n\r\n";
  for (const std::string_view chunk : input.cut(body)) {
    framed += chunk.empty() ? "" : fmt::format("{:x}\r\n{}\r\n", chunk.size(), chunk);
  }
  return framed + "0\r\n\r\n";
}

class HttpTarget final : public Target {
 public:
  explicit HttpTarget(Patience patience) : sandbox_(patience) {}

  Verdict run(const Input& input) override {
    sandbox_.set_users(input.has("locked")   ? std::vector{admin_}
                       : input.has("reader") ? std::vector{admin_, reader_}
                                             : std::vector<Account>());
    const Verdict verdict = converse(input);
    expect(sandbox_.engine().settings()->users.empty() || !sandbox_.has_committed(),
           "someone without the right has written");
    sandbox_.check_and_restore();
    return verdict;
  }

 private:
  Verdict converse(const Input& input) {
    Peer peer{.interruption = sandbox_.watch()};
    http::HttpConversation conversation(sandbox_.services(), peer);
    HttpListener listener(input.has("locked"));
    Dialogue dialogue(conversation, peer, [&](std::string_view output) { listener.hear(output); });

    std::string bytes(input.has("raw") ? input.body() : "");
    for (std::string_view rest = input.body(); !input.has("raw") && !rest.empty();) {
      bytes += frame_request(take_until(rest, "\n--\n"), input);
    }
    for (const std::string_view piece : input.cut(bytes)) {
      dialogue.send(piece);
    }
    dialogue.time_out();
    return listener.verdict();
  }

  Sandbox sandbox_;
  Account admin_ = account_with_lost_secrets("admin");
  Account reader_{{"reader", Role::kRead, std::vector<std::string>{"t", "w*"}},
                  PasswordVerifier::derive("password", "salt", /*iterations=*/1).format(),
                  token_verifier("token")};
};

}  // namespace

std::unique_ptr<Target> make_http_target(Patience patience) {
  return std::make_unique<HttpTarget>(patience);
}

}  // namespace winnow::fuzz
