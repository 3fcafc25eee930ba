#include "core/types/array_text.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace winnow {
namespace {

Error malformed(std::string_view literal) {
  return Error(sqlstate::kInvalidTextRepresentation, "malformed array literal: {}",
               quote_for_message(literal));
}

/// Takes one element from the front of `rest`, up to the comma that follows it.
std::optional<std::string> take_element(std::string_view& rest, std::string_view literal) {
  while (!rest.empty() && is_space(rest.front())) {
    rest.remove_prefix(1);
  }
  if (rest.starts_with('{')) {
    throw not_supported("an array of more than one dimension");
  }
  const bool quoted = rest.starts_with('"');
  rest.remove_prefix(quoted ? 1 : 0);

  std::string element;
  size_t significant = 0;  // Space that trails an element is dropped unless quoted or escaped.
  bool escaped = false;
  for (; !rest.empty() && rest.front() != (quoted ? '"' : ','); rest.remove_prefix(1)) {
    const char c = rest.front();
    if (c == '\\' && rest.size() > 1) {
      escaped = true;
      rest.remove_prefix(1);
    } else if (c == '\\' || (!quoted && (c == '"' || c == '{' || c == '}'))) {
      throw malformed(literal);
    }
    element += rest.front();
    significant = quoted || !is_space(c) ? element.size() : significant;
  }
  element.resize(significant);

  if (quoted ? rest.empty() : element.empty()) {
    throw malformed(literal);
  }
  if (quoted) {
    rest.remove_prefix(std::find_if_not(rest.begin() + 1, rest.end(), is_space) - rest.begin());
  } else if (!escaped && equals_ignoring_case(element, "null")) {
    return std::nullopt;
  }
  return element;
}

bool needs_quotes(std::string_view element) {
  return element.empty() || equals_ignoring_case(element, "null") ||
         element.find_first_of("{},\"\\") != std::string_view::npos ||
         std::ranges::any_of(element, is_space);
}

}  // namespace

ArrayElements split_array_text(std::string_view text) {
  std::string_view rest = trim(text);
  if (rest.starts_with('[') && rest.find("]={") != std::string_view::npos) {
    throw not_supported("an array with explicit bounds");
  }
  if (!rest.starts_with('{') || !rest.ends_with('}')) {
    throw malformed(text);
  }
  rest = rest.substr(1, rest.size() - 2);

  ArrayElements elements;
  if (trim(rest).empty()) {
    return elements;
  }
  elements.push_back(take_element(rest, text));
  while (rest.starts_with(',')) {
    rest.remove_prefix(1);
    elements.push_back(take_element(rest, text));
  }
  if (!rest.empty()) {
    throw malformed(text);
  }
  return elements;
}

void join_array_text(const ArrayElements& elements, std::string& out) {
  out += '{';
  for (const auto& element : elements) {
    if (&element != elements.data()) {
      out += ',';
    }
    if (!element || !needs_quotes(*element)) {
      out += element.value_or("NULL");
      continue;
    }
    out += '"';
    for (const char c : *element) {
      if (c == '"' || c == '\\') {
        out += '\\';
      }
      out += c;
    }
    out += '"';
  }
  out += '}';
}

}  // namespace winnow
