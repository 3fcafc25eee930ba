// Bytes into PostgreSQL's protocol.

#include <optional>

#include "core/text.h"
#include "server/postgres/message.h"
#include "server/postgres/postgres_conversation.h"
#include "tests/fuzz/dialogue.h"
#include "tests/fuzz/finding.h"
#include "tests/fuzz/sandbox.h"

namespace winnow::fuzz {
namespace {

using postgres::MessageReader;

/// Reads the server's messages as a strict client would.
class WireListener {
 public:
  explicit WireListener(bool is_locked_out) : is_locked_out_(is_locked_out) {}

  void hear(std::string_view output) {
    if (!has_heard_message_ && (output == "N" || output == "S")) {
      return;
    }
    has_heard_message_ = true;
    const Verdict framing = attempt([&] {
      for (MessageReader rest(output); !output.empty(); rest = MessageReader(output)) {
        const char type = rest.byte();
        MessageReader body(rest.bytes(rest.integer<uint32_t>() - sizeof(uint32_t)));
        read_message(type, body);
        body.finish();
        output = rest.rest();
      }
    });
    expect(framing == Verdict::kAccepted, "a message is malformed", output);
  }

  /// Both sides' parts, once the server has sent its challenge.
  const std::string& nonce() const { return nonce_; }
  Verdict verdict() const { return verdict_; }

 private:
  void read_message(char type, MessageReader& body) {
    expect(!has_heard_fatal_, "a message follows a fatal error", {&type, 1});
    expect(!is_locked_out_ || type == 'R' || type == 'E' || type == 'v',
           "a stranger is past the login", {&type, 1});
    switch (type) {
      case 'R':
        return read_authentication(body);
      case 'E':
        verdict_ = Verdict::kRefused;
        return read_report(body);
      case 'N':
        return read_report(body);
      case 'v':
        body.integer<uint32_t>();
        return repeat(body.integer<uint32_t>(), [&] { body.string(); });
      case 'S':
        return repeat(2, [&] { require_valid_text(body.string()); });
      case 'C':
        return require_valid_text(body.string());
      case 'K':
        return repeat(2, [&] { body.integer<int32_t>(); });
      case 'Z':
        return expect(is_one_of(body.byte(), "ITE"), "a transaction has an unknown status");
      case 't':
        return repeat(body.integer<uint16_t>(), [&] { body.integer<uint32_t>(); });
      case 'T':
        return repeat(body.integer<uint16_t>(), [&] { read_column(body); });
      case 'D':
        return repeat(body.integer<uint16_t>(), [&] { read_cell(body); });
      case 'G':
      case 'H':
        body.byte();
        return repeat(body.integer<uint16_t>(), [&] { body.integer<int16_t>(); });
      case 'd':
        body.rest();
        return;
      default:
        expect(is_one_of(type, "123Icns"), "a message has an unknown type", {&type, 1});
    }
  }

  void read_authentication(MessageReader& body) {
    constexpr int32_t kSaslBegin = 10;
    constexpr int32_t kSaslContinue = 11;
    const auto step = body.integer<int32_t>();
    expect(!is_locked_out_ || step == kSaslBegin || step == kSaslContinue,
           "a stranger has logged in");
    if (std::string_view data = body.rest(); step == kSaslContinue) {
      take_until(data, "r=");
      nonce_ = take_until(data, ",");
    }
  }

  void read_report(MessageReader& body) {
    for (char field = body.byte(); field != '\0'; field = body.byte()) {
      const std::string_view text = body.string();
      require_valid_text(text);
      has_heard_fatal_ = has_heard_fatal_ || (field == 'V' && text == "FATAL");
    }
  }

  static void read_column(MessageReader& body) {
    constexpr size_t kBytesAfterName = 18;
    require_valid_text(body.string());
    body.bytes(kBytesAfterName);
  }

  static void read_cell(MessageReader& body) {
    if (const auto length = body.integer<int32_t>(); length != postgres::kNullLength) {
      body.bytes(length);
    }
  }

  static void repeat(size_t count, const std::function<void()>& read) {
    for (; count > 0; --count) {
      read();
    }
  }

  static bool is_one_of(char c, std::string_view choices) {
    return choices.find(c) != std::string_view::npos;
  }

  bool is_locked_out_;
  bool has_heard_message_ = false;
  bool has_heard_fatal_ = false;
  std::string nonce_;
  Verdict verdict_ = Verdict::kAccepted;
};

/// Gives a message its length: after its type, or first for those of start-up, which begin with a
/// byte that is no letter. The server's nonce is random, so NONCE stands for it.
std::string frame_message(std::string message, std::string_view nonce) {
  constexpr std::string_view kNonceMark = "NONCE";
  if (const size_t mark = message.find(kNonceMark); mark != std::string::npos) {
    message.replace(mark, kNonceMark.size(), nonce);
  }
  const size_t type_bytes = !message.empty() && is_letter(message.front()) ? 1 : 0;
  std::string length;
  postgres::append_integer(static_cast<uint32_t>(message.size() - type_bytes + sizeof(uint32_t)),
                           length);
  return message.insert(type_bytes, length);
}

class WireTarget final : public Target {
 public:
  explicit WireTarget(Patience patience) : sandbox_(patience) {}

  Verdict run(const Input& input) override {
    sandbox_.set_users(input.has("locked") ? std::vector{admin_} : std::vector<Account>());
    const Verdict verdict = converse(input);
    sandbox_.check_and_restore();
    return verdict;
  }

 private:
  Verdict converse(const Input& input) {
    Peer peer{.interruption = sandbox_.watch(), .can_encrypt = input.has("tls")};
    postgres::PostgresConversation conversation(sandbox_.services(), peer);
    WireListener listener(input.has("locked"));
    Dialogue dialogue(conversation, peer, [&](std::string_view output) { listener.hear(output); });
    const auto send = [&](std::string_view bytes) {
      for (const std::string_view piece : input.cut(bytes)) {
        dialogue.send(piece);
      }
    };

    if (input.has("raw")) {
      send(input.body());
    } else {
      for (std::string_view rest = input.body(); !rest.empty();) {
        send(frame_message(std::string(take_until(rest, "\n--\n")), listener.nonce()));
      }
    }
    const Verdict verdict = listener.verdict();
    dialogue.time_out();
    return verdict;
  }

  Sandbox sandbox_;
  Account admin_ = account_with_lost_secrets("admin");
};

}  // namespace

std::unique_ptr<Target> make_wire_target(Patience patience) {
  return std::make_unique<WireTarget>(patience);
}

}  // namespace winnow::fuzz
