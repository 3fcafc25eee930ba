#include "tests/fuzz/dialogue.h"

#include <vector>

#include "tests/fuzz/finding.h"

namespace winnow::fuzz {

void Dialogue::send(std::string_view bytes) {
  using Next = Conversation::Next;

  // With no room to spare, so that the sanitizer sees a read past its end.
  unread_ += bytes;
  const std::vector<char> buffer(unread_.begin(), unread_.end());
  std::string_view input(buffer.data(), buffer.size());

  for (Next next = Next::kResume; !is_closed_ && next == Next::kResume;) {
    std::string output;
    next = conversation_.advance(input, output);
    is_closed_ = next == Next::kClose;
    pass_on(output);
    if (next == Next::kStartTls) {
      expect(peer_.can_encrypt && !peer_.is_encrypted, "TLS starts where it cannot");
      peer_.is_encrypted = true;
      peer_.certificate_hash = "hash";
      next = Next::kResume;
    }
  }
  unread_ = input;
}

void Dialogue::time_out() {
  if (!std::exchange(is_closed_, true)) {
    std::string output;
    conversation_.take_leave(conversation_.patience().expired(), output);
    pass_on(output);
  }
}

void Dialogue::pass_on(std::string_view output) {
  constexpr size_t kMostOutputBytes = 3 * kOutputPieceBytes;
  output_bytes_ += output.size();
  is_closed_ = is_closed_ || output_bytes_ > kMostOutputBytes;
  if (!output.empty()) {
    listener_(output);
  }
}

}  // namespace winnow::fuzz
