#include "parser/shape_cache.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/text.h"

namespace winnow {
namespace {

/// A longer shape is kept only when it comes again: a list of numbers or names seldom has the same
/// lengths twice, and would push the others out.
constexpr size_t kLongestShapeKeptAtOnce = 512;
/// Enough for a list of two hundred IDs.
constexpr size_t kLongestShape = 8 << 10;
constexpr size_t kMostShapes = 256;
constexpr size_t kMostBytesOfShapes = 128 << 10;

/// No valid text has it.
constexpr char kBlank = '\0';

/// What lies between two quotes, or a run of digits that is no part of a word.
struct Inside {
  size_t start;
  size_t size;
  bool is_string;

  size_t token_offset() const { return is_string ? start - 1 : start; }
  std::string_view in(std::string_view sql) const { return sql.substr(start, size); }
};

std::vector<Inside> find_insides(std::string_view sql) {
  std::vector<Inside> insides;
  for (size_t next = 0; next < sql.size();) {
    const size_t start = next++;
    if (sql[start] == '\'') {
      const size_t end = std::min(sql.find('\'', next), sql.size());
      insides.push_back({next, end - next, true});
      next = end + 1;
    } else if (is_digit(sql[start]) || is_letter(sql[start])) {
      while (next < sql.size() &&
             (is_digit(sql[next]) || (is_letter(sql[next]) && is_letter(sql[start])))) {
        ++next;
      }
      if (is_digit(sql[start])) {
        insides.push_back({start, next - start, false});
      }
    }
  }
  return insides;
}

/// Visits the literals that a copy of a query has to itself. It shares those of its subqueries and
/// of its calls' clauses, which are therefore left out.
template <typename Visitor>
struct OwnLiterals {
  Visitor visit;

  void in(ast::Expression& expression) {
    using enum ast::Expression::Kind;
    if (expression.kind == kString || expression.kind == kNumber) {
      visit(expression);
    }
    in(expression.arguments);
  }

  template <typename Part>
  void in(std::vector<Part>& parts) {
    for (Part& part : parts) {
      in(part);
    }
  }

  void in(std::optional<ast::Expression>& expression) {
    if (expression) {
      in(*expression);
    }
  }

  void in(ast::SelectItem& item) { in(item.expression); }

  void in(ast::FromItem& item) {
    if (auto* function = std::get_if<ast::TableFunction>(&item.source)) {
      in(function->call);
    } else if (auto* join = std::get_if<ast::Join>(&item.source)) {
      in(join->sides);
      in(join->condition);
    }
  }

  void in(ast::Query& query) {
    if (auto* select = std::get_if<ast::Select>(&query.body)) {
      in(select->items);
      in(select->from);
      in(select->where);
      in(select->having);
    } else if (auto* operation = std::get_if<ast::SetOperation>(&query.body)) {
      in(operation->operands);
    }
    in(query.limit);
    in(query.skip);
  }
};

template <typename Visitor>
void for_each_own_literal(ast::Statement& query, Visitor visit) {
  OwnLiterals<Visitor>{std::move(visit)}.in(std::get<ast::Query>(query.body));
}

}  // namespace

class ShapeCache::Template {
 public:
  Template(ast::Statement query, std::string_view sql, const std::vector<Inside>& insides)
      : query_(std::move(query)) {
    std::multimap<size_t, ast::Expression*> by_offset;
    for_each_own_literal(query_,
                         [&](ast::Expression& node) { by_offset.emplace(node.offset, &node); });
    for (const Inside& inside : insides) {
      const size_t offset = inside.token_offset();
      ast::Expression* node =
          by_offset.count(offset) == 1 ? by_offset.find(offset)->second : nullptr;
      if (node && (node->kind == ast::Expression::Kind::kString) == inside.is_string &&
          node->text == inside.in(sql)) {
        node->text.clear();
        varying_.emplace(offset, inside);
      } else {
        fixed_.emplace_back(inside, inside.in(sql));
      }
    }
  }

  /// For a text of the same shape.
  bool fits(std::string_view sql) const {
    return std::ranges::all_of(
        fixed_, [sql](const auto& each) { return each.first.in(sql) == each.second; });
  }

  ast::Statement fill_from(std::string_view sql) const {
    ast::Statement query = query_;
    for_each_own_literal(query, [&](ast::Expression& node) {
      if (const auto found = varying_.find(node.offset); found != varying_.end()) {
        node.text = found->second.in(sql);
      }
    });
    return query;
  }

 private:
  ast::Statement query_;
  std::map<size_t, Inside> varying_;  ///< By the offsets of their nodes.
  std::vector<std::pair<Inside, std::string>> fixed_;
};

std::vector<ast::Statement> ShapeCache::parse(std::string_view sql,
                                              const ParseProgress& on_progress) {
  if (sql.size() > kLongestShape) {
    return parse_sql(sql, on_progress);
  }
  require_valid_text(sql);
  const std::vector<Inside> insides = find_insides(sql);
  std::string shape(sql);
  for (const Inside& inside : insides) {
    shape.replace(inside.start, inside.size, inside.size, kBlank);
  }

  std::vector<ast::Statement> statements;
  if (const std::shared_ptr<const Template> known = find(shape, sql)) {
    statements.push_back(known->fill_from(sql));
    return statements;
  }
  // A text of so many tokens that its memory is reported is not kept, since a hit reports none.
  bool is_charged = false;
  statements = parse_sql(sql, [&](size_t bytes) {
    is_charged = true;
    if (on_progress) {
      on_progress(bytes);
    }
  });
  if (!is_charged && statements.size() == 1 &&
      std::holds_alternative<ast::Query>(statements.front().body) &&
      (shape.size() <= kLongestShapeKeptAtOnce || note_sighting(shape))) {
    keep(std::move(shape), std::make_shared<Template>(statements.front(), sql, insides));
  }
  return statements;
}

uint64_t ShapeCache::hit_count() const {
  const std::lock_guard lock(mutex_);
  return hit_count_;
}

std::shared_ptr<const ShapeCache::Template> ShapeCache::find(const std::string& shape,
                                                             std::string_view sql) {
  const std::lock_guard lock(mutex_);
  const auto found = templates_.find(shape);
  if (found == templates_.end() || !found->second->fits(sql)) {
    return nullptr;
  }
  ++hit_count_;
  return found->second;
}

bool ShapeCache::note_sighting(const std::string& shape) {
  const size_t hash = std::hash<std::string>()(shape);
  const std::lock_guard lock(mutex_);
  return std::exchange(sightings_[hash % sightings_.size()], hash) == hash;
}

// A shape that is in use is back after one parse, so it is not worth knowing which those are.
void ShapeCache::keep(std::string shape, std::shared_ptr<const Template> made) {
  const std::lock_guard lock(mutex_);
  if (templates_.size() >= kMostShapes || shape_bytes_ + shape.size() > kMostBytesOfShapes) {
    templates_.clear();
    shape_bytes_ = 0;
  }
  const auto [kept, is_new] = templates_.insert_or_assign(std::move(shape), std::move(made));
  shape_bytes_ += is_new ? kept->first.size() : 0;
}

}  // namespace winnow
