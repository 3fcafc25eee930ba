#include "functions/regex/regex_tree.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"

namespace winnow {
namespace {

using Kind = RegexNode::Kind;
using Preference = RegexNode::Preference;
using Token = RegexToken::Kind;

bool conflict(Preference left, Preference right) {
  return left != right && left != Preference::kNone && right != Preference::kNone;
}

void add_preferences(RegexNode& whole, const RegexNode& part) {
  whole.is_mixed = whole.is_mixed || part.is_mixed || conflict(whole.preference, part.preference);
  if (whole.preference == Preference::kNone) {
    whole.preference = part.preference;
  }
}

RegexNode plain(std::string re2) {
  RegexNode node;
  node.re2 = std::move(re2);
  return node;
}

/// A node that matches what `part` does, and is yet to be given it.
RegexNode wrapping(const RegexNode& part, Kind kind, std::string re2) {
  RegexNode node = plain(std::move(re2));
  node.kind = kind;
  node.starts_in_word = part.starts_in_word;
  node.ends_in_word = part.ends_in_word;
  return node;
}

RegexNode repeat(RegexNode atom, const RegexToken& quantifier) {
  const int min = quantifier.min;
  const int max = quantifier.max;
  RegexNode node = wrapping(atom, Kind::kPlain,
                            repeat_re2(atom.re2, min, max) + (quantifier.is_lazy ? "?" : ""));
  if (min == 0) {
    node.starts_in_word = node.ends_in_word = false;
  }
  if (max == 0) {
    return node;
  }
  if (!quantifier.is_exact) {
    node.preference = quantifier.is_lazy ? Preference::kShortest : Preference::kLongest;
  }
  add_preferences(node, atom);
  if (atom.kind == Kind::kPlain) {
    return node;
  }

  node.kind = min == 0 ? Kind::kLoop : Kind::kSequence;
  node.max_count = max;
  if (min > 0) {
    // Only the last time captures, so the others are one plain part before it.
    const int fewer = max == RegexToken::kUnbounded ? max : max - 1;
    node.parts.push_back(plain(repeat_re2(atom.re2, min - 1, fewer)));
    node.parts.back().preference = node.preference;
  }
  node.parts.push_back(std::move(atom));
  return node;
}

/// Plain neighbours that have the same preference become one part, as they do in PostgreSQL.
RegexNode concatenate(std::vector<RegexNode> atoms) {
  RegexNode node;
  node.starts_in_word = !atoms.empty() && atoms.front().starts_in_word;
  node.ends_in_word = !atoms.empty() && atoms.back().ends_in_word;

  RegexNode run;
  const auto end_run = [&] {
    if (!run.re2.empty()) {
      node.parts.push_back(std::exchange(run, {}));
    }
  };
  for (RegexNode& atom : atoms) {
    node.re2 += atom.re2;
    add_preferences(node, atom);
    node.kind = atom.kind == Kind::kPlain ? node.kind : Kind::kSequence;
    if (atom.kind != Kind::kPlain || atom.is_mixed || conflict(run.preference, atom.preference)) {
      end_run();
      node.parts.push_back(std::move(atom));
    } else {
      run.re2 += atom.re2;
      add_preferences(run, atom);
    }
  }
  end_run();
  if (node.kind == Kind::kPlain) {
    node.parts.clear();
  }
  return node;
}

RegexNode choose(std::vector<RegexNode> branches) {
  RegexNode node;
  node.preference = Preference::kLongest;
  node.starts_in_word = std::ranges::all_of(branches, &RegexNode::starts_in_word);
  node.ends_in_word = std::ranges::all_of(branches, &RegexNode::ends_in_word);
  for (const RegexNode& branch : branches) {
    node.re2.append(node.re2.empty() ? "(?:" : "|").append(branch.re2);
    node.kind = branch.kind == Kind::kPlain ? node.kind : Kind::kChoice;
    add_preferences(node, branch);
  }
  node.re2 += ')';
  if (node.kind == Kind::kChoice) {
    node.parts = std::move(branches);
  }
  return node;
}

class Parser {
 public:
  Parser(std::string_view pattern, RegexOptions options) : lexer_(pattern, options) { advance(); }

  RegexTree parse() && {
    tree_.root = parse_until(Token::kEnd, 0);
    tree_.agrees_with_perl = tree_.agrees_with_perl && !tree_.root.is_mixed;
    return std::move(tree_);
  }

 private:
  RegexToken advance() { return std::exchange(token_, lexer_.next()); }

  RegexNode parse_until(Token closer, size_t depth) {
    if (depth > limits::kMaxRegexDepth) {
      throw regex_too_complex();
    }
    std::vector<RegexNode> branches;
    branches.push_back(parse_branch(depth));
    while (token_.kind == Token::kOr) {
      advance();
      branches.push_back(parse_branch(depth));
      tree_.agrees_with_perl = false;
    }
    if (advance().kind != closer) {
      throw invalid_regex("parentheses () not balanced");
    }
    return branches.size() == 1 ? std::move(branches.front()) : choose(std::move(branches));
  }

  RegexNode parse_branch(size_t depth) {
    std::vector<RegexNode> atoms;
    bool is_after_word_start = false;
    while (token_.kind != Token::kEnd && token_.kind != Token::kOr &&
           token_.kind != Token::kClose) {
      const Token kind = token_.kind;
      RegexNode atom = parse_atom(depth);
      require_word(!is_after_word_start || atom.starts_in_word);
      require_word(kind != Token::kWordEnd || (!atoms.empty() && atoms.back().ends_in_word));
      is_after_word_start = kind == Token::kWordStart;
      atoms.push_back(std::move(atom));
    }
    require_word(!is_after_word_start);
    return concatenate(std::move(atoms));
  }

  /// RE2 has one assertion for both ends of a word, so its neighbour must say which end it is.
  static void require_word(bool is_beside_word) {
    if (!is_beside_word) {
      throw not_supported("\\m or \\M beside what may not be part of a word")
          .with_hint("\\y matches at either end of a word.");
    }
  }

  RegexNode parse_atom(size_t depth) {
    const RegexToken token = advance();
    RegexNode atom;
    switch (token.kind) {
      case Token::kAssertion:
        return plain(std::string(token.assertion));
      case Token::kWordStart:
      case Token::kWordEnd:
        return plain("\\b");
      case Token::kCharacter:
        atom.re2 = token.characters.to_re2();
        atom.starts_in_word = atom.ends_in_word = token.characters.is_within_words();
        break;
      case Token::kOpenPlain:
        atom = parse_until(Token::kClose, depth + 1);
        break;
      case Token::kOpenGroup:
        atom = parse_group(depth + 1);
        break;
      default:
        throw invalid_regex("quantifier operand invalid");
    }

    if (token_.kind != Token::kQuantifier) {
      return atom;
    }
    tree_.agrees_with_perl = tree_.agrees_with_perl && token.kind == Token::kCharacter;
    return repeat(std::move(atom), advance());
  }

  RegexNode parse_group(size_t depth) {
    const size_t number = ++tree_.group_count;
    RegexNode content = parse_until(Token::kClose, depth);
    RegexNode group = wrapping(content, Kind::kGroup, '(' + content.re2 + ')');
    group.group = number;
    add_preferences(group, content);
    group.parts.push_back(std::move(content));
    return group;
  }

  RegexLexer lexer_;
  RegexToken token_{Token::kEnd};
  RegexTree tree_;
};

}  // namespace

RegexTree parse_regex(std::string_view pattern, RegexOptions options) {
  if (pattern.size() > limits::kMaxRegexBytes) {
    throw regex_too_complex();
  }
  return Parser(pattern, options).parse();
}

std::string repeat_re2(std::string_view re2, int min, int max) {
  if (max != RegexToken::kUnbounded) {
    return fmt::format("(?:{}){{{},{}}}", re2, min, max);
  }
  return min <= 1 ? fmt::format("(?:{}){}", re2, min == 0 ? '*' : '+')
                  : fmt::format("(?:{}){{{},}}", re2, min);
}

Error regex_too_complex() {
  return invalid_regex("regular expression is too complex");
}

}  // namespace winnow
