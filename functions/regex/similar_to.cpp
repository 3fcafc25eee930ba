#include "functions/regex/similar_to.h"

#include "core/error.h"
#include "functions/text/characters.h"

namespace winnow {
namespace {

class SimilarPattern {
 public:
  std::string translate(std::string_view pattern, std::string_view escape) && {
    while (!pattern.empty()) {
      const std::string_view character = take_character(pattern);
      if (character == escape) {
        add_escaped(take_character(pattern));
      } else if (bracket_depth_ > 0) {
        add_in_brackets(character);
      } else {
        add(character);
      }
    }
    return std::move(regex_ += ")$");
  }

 private:
  void add(std::string_view character) {
    if (character == "%") {
      regex_ += ".*";
    } else if (character == "_") {
      regex_ += '.';
    } else if (character == "(") {
      regex_ += "(?:";
    } else {
      regex_ += character.find_first_of("\\.^$") == 0 ? "\\" : "";
      regex_ += character;
    }
    if (character == "[") {
      bracket_depth_ = 1;
      bracket_start_ = regex_.size();
    }
  }

  void add_in_brackets(std::string_view character) {
    const std::string_view so_far = std::string_view(regex_).substr(bracket_start_);
    if (character == "]" && !so_far.empty() && so_far != "^") {
      --bracket_depth_;
    } else if (character == "[") {
      ++bracket_depth_;
    }
    regex_ += character == "\\" ? "\\\\" : character;
  }

  void add_escaped(std::string_view character) {
    if (character != "\"" || bracket_depth_ > 0) {
      regex_.append(character.empty() ? "" : "\\").append(character);
    } else if (++quote_count_ <= 2) {
      regex_ += quote_count_ == 1 ? "){1,1}?(" : "){1,1}(?:";
    } else {
      throw Error(sqlstate::kInvalidUseOfEscapeCharacter,
                  "SQL regular expression may not contain more than two escape-double-quote "
                  "separators");
    }
  }

  std::string regex_ = "^(?:";
  int quote_count_ = 0;
  int bracket_depth_ = 0;
  size_t bracket_start_ = 0;
};

}  // namespace

void require_escape(std::string_view escape) {
  if (count_characters(escape) > 1) {
    throw Error(sqlstate::kInvalidEscapeSequence, "invalid escape string")
        .with_hint("Escape string must be empty or one character.");
  }
}

std::string similar_to_regex(std::string_view pattern, std::string_view escape) {
  require_escape(escape);
  return SimilarPattern().translate(pattern, escape);
}

}  // namespace winnow
