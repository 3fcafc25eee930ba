#include "functions/regex/regex.h"

#include <algorithm>
#include <list>
#include <map>

#include <re2/re2.h>

#include "functions/regex/regex_tree.h"
#include "functions/scalar/vectorize.h"
#include "functions/text/characters.h"

// PostgreSQL takes the longest match, or the shortest, and then divides it among the parts of the
// pattern from left to right. RE2 takes the first that Perl would find. Where those may differ, RE2
// is only asked what a part can match, and the dividing is done here.

namespace winnow {
namespace {

using Span = RegexScan::Span;
using Spans = std::span<std::optional<Span>>;
using Kind = RegexNode::Kind;

bool prefers_shortest(const RegexNode& node) {
  return node.preference == RegexNode::Preference::kShortest;
}

std::unique_ptr<RE2> compile_re2(const std::string& source, bool by_perl_rules,
                                 int64_t max_bytes = RE2::Options::kDefaultMaxMem) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_longest_match(!by_perl_rules);
  options.set_never_capture(!by_perl_rules);
  options.set_max_mem(max_bytes);
  auto program = std::make_unique<RE2>(source, options);
  if (!program->ok()) {
    throw not_supported("a regular expression that is this large once its counts are written out");
  }
  return program;
}

/// For one thread.
class CompiledRegex {
 public:
  explicit CompiledRegex(const Regex& regex)
      : pattern_(regex.pattern),
        options_(regex.options),
        tree_(parse_regex(pattern_, options_)),
        whole_(compile_re2(tree_.root.re2, tree_.agrees_with_perl)),
        may_split_characters_(tree_.root.re2.find("\\B") != std::string::npos) {}

  /// Valid until this thread's next call.
  static CompiledRegex& of(const Regex& regex) {
    constexpr size_t kKeptCount = 16;
    thread_local std::list<CompiledRegex> kept;

    const auto found = std::ranges::find_if(kept, [&](const CompiledRegex& compiled) {
      return compiled.pattern_ == regex.pattern && compiled.options_ == regex.options;
    });
    if (found != kept.end()) {
      kept.splice(kept.begin(), kept, found);
      return *found;
    }
    kept.emplace_front(regex);
    if (kept.size() > kKeptCount) {
      kept.pop_back();
    }
    return kept.front();
  }

  const RegexTree& tree() const { return tree_; }
  const RE2& whole() const { return *whole_; }

  /// RE2's first match at or after `from`. It is quickest when asked for no pieces.
  bool search(std::string_view text, size_t from, std::span<re2::StringPiece> pieces) const {
    re2::StringPiece match;
    if (may_split_characters_ && pieces.empty()) {
      pieces = {&match, 1};
    }
    while (whole_->Match(text, from, text.size(), RE2::UNANCHORED, pieces.data(),
                         static_cast<int>(pieces.size()))) {
      from = may_split_characters_ ? pieces[0].data() - text.data() : text.size();
      if (from == text.size() || !is_continuation_byte(text[from])) {
        return true;
      }
      ++from;
    }
    return false;
  }

  /// What is left of `node` after `done` parts of a sequence, or times round a loop.
  const RE2& program(const RegexNode& node, size_t done = 0) {
    constexpr size_t kMaxPrograms = 600;
    constexpr int64_t kProgramBytes = 512 << 10;

    const bool is_endless = node.kind == Kind::kLoop && node.max_count == RegexToken::kUnbounded;
    const std::pair key(&node, is_endless ? 0 : done);
    if (const auto found = programs_.find(key); found != programs_.end()) {
      return *found->second;
    }
    if (programs_.size() == kMaxPrograms) {
      throw regex_too_complex();
    }
    return *(programs_[key] = compile_re2(remainder(node, key.second), false, kProgramBytes));
  }

 private:
  static std::string remainder(const RegexNode& node, size_t done) {
    if (done == 0) {
      return node.re2;
    }
    if (node.kind == Kind::kLoop) {
      return repeat_re2(node.parts.front().re2, 0, node.max_count - static_cast<int>(done));
    }
    std::string source;
    for (const RegexNode& part : std::span(node.parts).subspan(done)) {
      source += part.re2;
    }
    return source;
  }

  std::string pattern_;
  RegexOptions options_;
  RegexTree tree_;
  std::unique_ptr<RE2> whole_;
  bool may_split_characters_;  ///< RE2 finds its \B between the bytes of a character too.
  std::map<std::pair<const RegexNode*, size_t>, std::unique_ptr<RE2>> programs_;
};

/// Finds one match, and as many of its groups as there is room for.
class Matcher {
 public:
  Matcher(CompiledRegex& regex, std::string_view text, Spans spans, const FunctionContext& context)
      : regex_(regex), text_(text), spans_(spans), context_(context) {}

  bool find(size_t from) {
    const RegexTree& tree = regex_.tree();
    pieces_.resize(tree.agrees_with_perl ? spans_.size() : 1);
    if (!regex_.search(text_, from, pieces_)) {
      return false;
    }
    std::ranges::fill(spans_, std::nullopt);
    std::ranges::transform(pieces_, spans_.begin(), [&](auto piece) { return span_of(piece); });

    if (!tree.agrees_with_perl && prefers_shortest(tree.root)) {
      spans_[0]->end = shortest_end(regex_.whole(), *spans_[0]);
    }
    if (!tree.agrees_with_perl && spans_.size() > 1) {
      divide(tree.root, *spans_[0]);
    }
    return true;
  }

 private:
  std::optional<Span> span_of(re2::StringPiece piece) const {
    if (piece.data() == nullptr) {
      return std::nullopt;
    }
    const size_t begin = piece.data() - text_.data();
    return Span{begin, begin + piece.size()};
  }

  bool matches(const RE2& program, Span span, RE2::Anchor anchor = RE2::ANCHOR_BOTH) const {
    return program.Match(text_, span.begin, span.end, anchor, nullptr, 0);
  }

  // Each is for a program that matches some start of `span`.

  size_t longest_end(const RE2& program, Span span) const {
    re2::StringPiece piece;
    WINNOW_CHECK(program.Match(text_, span.begin, span.end, RE2::ANCHOR_START, &piece, 1));
    return span.begin + piece.size();
  }

  size_t shortest_end(const RE2& program, Span span) const {
    for (size_t least = span.begin; least < span.end;) {
      const size_t middle = least + (span.end - least) / 2;
      if (matches(program, {span.begin, middle}, RE2::ANCHOR_START)) {
        span.end = middle;
      } else {
        least = middle + 1;
      }
    }
    return span.end;
  }

  /// Where `first` ends, at `least` or later, if it and then `rest` are to match all of `span`.
  size_t find_split(const RegexNode& first, const RE2& rest, Span span, size_t least) {
    const RE2& program = regex_.program(first);
    if (prefers_shortest(first)) {
      size_t split = least;
      while (!matches(rest, {split, span.end}) || !matches(program, {span.begin, split})) {
        WINNOW_CHECK(split < span.end);
        split = skip_characters(text_, split);
        context_.check_interruption();
      }
      return split;
    }

    size_t split = longest_end(program, span);
    while (!matches(rest, {split, span.end})) {
      WINNOW_CHECK(split > least);
      split = longest_end(program, {span.begin, previous_character(text_, split)});
      context_.check_interruption();
    }
    return split;
  }

  /// Sets the groups of a node that matches all of `span`.
  void divide(const RegexNode& node, Span span) {
    switch (node.kind) {
      case Kind::kPlain:
        return;
      case Kind::kGroup:
        spans_[node.group] = span;
        return divide(node.parts.front(), span);
      case Kind::kSequence:
        return divide_sequence(node, span);
      case Kind::kLoop:
        return divide_loop(node, span);
      case Kind::kChoice:
        for (const RegexNode& branch : node.parts) {
          if (matches(regex_.program(branch), span)) {
            return divide(branch, span);
          }
        }
    }
  }

  void divide_sequence(const RegexNode& node, Span span) {
    for (size_t done = 1; done < node.parts.size(); ++done) {
      const RegexNode& part = node.parts[done - 1];
      const size_t split = find_split(part, regex_.program(node, done), span, span.begin);
      divide(part, {span.begin, split});
      span.begin = split;
    }
    divide(node.parts.back(), span);
  }

  void divide_loop(const RegexNode& node, Span span) {
    const RegexNode& body = node.parts.front();
    if (span.begin == span.end) {
      if (!prefers_shortest(body) && matches(regex_.program(body), span)) {
        divide(body, span);
      }
      return;
    }
    for (size_t done = 1;; ++done) {
      const size_t least = skip_characters(text_, span.begin);
      const size_t split = find_split(body, regex_.program(node, done), span, least);
      if (split == span.end) {
        return divide(body, span);
      }
      span.begin = split;
      context_.check_interruption();
    }
  }

  CompiledRegex& regex_;
  std::string_view text_;
  Spans spans_;
  const FunctionContext& context_;
  std::vector<re2::StringPiece> pieces_;
};

}  // namespace

bool Regex::is_in(std::string_view text) const {
  return CompiledRegex::of(*this).search(text, 0, {});
}

RegexScan::RegexScan(const FunctionContext& context, Regex regex, std::string_view text,
                     Detail detail, size_t offset)
    : context_(&context), regex_(regex), text_(text.empty() ? "" : text), offset_(offset) {
  const size_t group_count = CompiledRegex::of(regex).tree().group_count;
  spans_.resize(detail == Detail::kGroups ? 1 + group_count : 1);
}

bool RegexScan::next() {
  Matcher matcher(CompiledRegex::of(regex_), text_, spans_, *context_);
  if (offset_ > text_.size() || !matcher.find(offset_)) {
    return false;
  }
  check_before_step(*context_, text_.size());
  const auto [begin, end] = match();
  offset_ = begin < end ? end : std::max(skip_characters(text_, end), end + 1);
  return true;
}

std::optional<Span> RegexScan::span(size_t group) const {
  return group < spans_.size() ? spans_[group] : std::nullopt;
}

std::optional<std::string_view> RegexScan::text(size_t group) const {
  const std::optional<Span> found = span(group);
  return found ? std::optional(text_.substr(found->begin, found->end - found->begin))
               : std::nullopt;
}

}  // namespace winnow
