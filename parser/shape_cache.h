#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "parser/parser.h"

namespace winnow {

/// Spares the parse of a short query that differs from an earlier one only in its literals, as one
/// look-up does from the next. Thread-safe.
///
/// A text's shape is the text with the insides of its literals blanked. They keep their lengths, so
/// every offset in the tree stays true. What looks like a literal may vary only if the first parse
/// gave a node of just that text at just that offset. Any other, such as one inside a comment or
/// one that the parser itself interprets, must be the same again.
class ShapeCache {
 public:
  /// Gives just what parse_sql would.
  std::vector<ast::Statement> parse(std::string_view sql, const ParseProgress& on_progress);

  /// How many parses it has spared.
  uint64_t hit_count() const;

 private:
  class Template;

  std::shared_ptr<const Template> find(const std::string& shape, std::string_view sql);
  /// Returns whether the shape has been seen lately.
  bool note_sighting(const std::string& shape);
  void keep(std::string shape, std::shared_ptr<const Template> made);

  mutable std::mutex mutex_;
  // All guarded by mutex_.
  std::unordered_map<std::string, std::shared_ptr<const Template>> templates_;
  size_t shape_bytes_ = 0;
  std::array<size_t, 64> sightings_ = {};  ///< Hashes of long shapes.
  uint64_t hit_count_ = 0;
};

}  // namespace winnow
