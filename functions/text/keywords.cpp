#include "functions/text/keywords.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/text.h"

namespace winnow {
namespace {

constexpr char kUnreserved = 'U';

struct KeywordCategory {
  char code;
  std::string_view name;
  std::string_view words;  ///< With a space on either side of each.
};

constexpr auto kKeywordCategories = std::to_array<KeywordCategory>({
    {'R', "reserved",
     " all analyse analyze and any array as asc asymmetric both case cast check collate column "
     "constraint create current_catalog current_date current_role current_time current_timestamp "
     "current_user default deferrable desc distinct do else end except false fetch for foreign "
     "from grant group having in initially intersect into lateral leading limit localtime "
     "localtimestamp not null offset on only or order placing primary references returning select "
     "session_user some symmetric table then to trailing true union unique user using variadic "
     "when where window with "},
    {'T', "reserved (can be function or type name)",
     " authorization binary collation concurrently cross current_schema freeze full ilike inner is "
     "isnull join left like natural notnull outer overlaps right similar tablesample verbose "},
    {'C', "unreserved (cannot be function or type name)",
     " between bigint bit boolean char character coalesce dec decimal exists extract float "
     "greatest grouping inout int integer interval least national nchar none normalize nullif "
     "numeric out overlay position precision real row setof smallint substring time timestamp "
     "treat trim values varchar xmlattributes xmlconcat xmlelement xmlexists xmlforest "
     "xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable "},
    {kUnreserved, "unreserved",
     " abort absolute access action add admin after aggregate also alter always asensitive "
     "assertion assignment at atomic attach attribute backward before begin breadth by cache call "
     "called cascade cascaded catalog chain characteristics checkpoint class close cluster columns "
     "comment comments commit committed compression configuration conflict connection constraints "
     "content continue conversion copy cost csv cube current cursor cycle data database day "
     "deallocate declare defaults deferred definer delete delimiter delimiters depends depth "
     "detach dictionary disable discard document domain double drop each enable encoding encrypted "
     "enum escape event exclude excluding exclusive execute explain expression extension external "
     "family filter finalize first following force forward function functions generated global "
     "granted groups handler header hold hour identity if immediate immutable implicit import "
     "include including increment index indexes inherit inherits inline input insensitive insert "
     "instead invoker isolation key label language large last leakproof level listen load local "
     "location lock locked logged mapping match matched materialized maxvalue merge method minute "
     "minvalue mode month move name names new next nfc nfd nfkc nfkd no normalized nothing notify "
     "nowait nulls object of off oids old operator option options ordinality others over "
     "overriding owned owner parallel parameter parser partial partition passing password plans "
     "policy preceding prepare prepared preserve prior privileges procedural procedure procedures "
     "program publication quote range read reassign recheck recursive ref referencing refresh "
     "reindex relative release rename repeatable replace replica reset restart restrict return "
     "returns revoke role rollback rollup routine routines rows rule savepoint schema schemas "
     "scroll search second security sequence sequences serializable server session set sets share "
     "show simple skip snapshot sql stable standalone start statement statistics stdin stdout "
     "storage stored strict strip subscription support sysid system tables tablespace temp "
     "template temporary text ties transaction transform trigger truncate trusted type types "
     "uescape unbounded uncommitted unencrypted unknown unlisten unlogged until update vacuum "
     "valid validate validator value varying version view views volatile whitespace within without "
     "work wrapper write xml year yes zone "},
});

constexpr std::string_view kLabelsThatNeedAs =
    " array as char character create day except fetch filter for from grant group having hour "
    "intersect into isnull limit minute month notnull offset on order over overlaps precision "
    "returning second to union varying where window with within without year ";

std::vector<Keyword> list_keywords() {
  std::vector<Keyword> all;
  for (const auto& [code, name, words] : kKeywordCategories) {
    for (std::string_view rest = words.substr(1); !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      const bool needs_as = kLabelsThatNeedAs.find(fmt::format(" {} ", word)) != word.npos;
      all.push_back({word, code, name, !needs_as});
      rest.remove_prefix(word.size() + 1);
    }
  }
  std::ranges::sort(all, {}, &Keyword::word);
  return all;
}

bool is_reserved_somewhere(std::string_view word) {
  const auto found = std::ranges::equal_range(keywords(), word, {}, &Keyword::word);
  return !found.empty() && found.front().category != kUnreserved;
}

}  // namespace

const std::vector<Keyword>& keywords() {
  static const std::vector<Keyword> all = list_keywords();
  return all;
}

std::string quote_identifier(std::string_view name) {
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_'; };
  if (!name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_plain) &&
      !is_reserved_somewhere(name)) {
    return std::string(name);
  }
  std::string quoted = "\"";
  for (const char c : name) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

std::optional<std::string> take_quoted_identifier(std::string_view& rest) {
  std::string name;
  while (rest.starts_with('"')) {
    const size_t end = rest.find('"', 1);
    if (end == std::string_view::npos) {
      return std::nullopt;
    }
    name += rest.substr(1, end);
    rest.remove_prefix(end + 1);
  }
  name.pop_back();
  return name;
}

}  // namespace winnow
