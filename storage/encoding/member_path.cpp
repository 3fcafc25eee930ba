#include "storage/encoding/member_path.h"

#include <optional>

#include "core/jsonb/jsonb_container.h"

namespace winnow {
namespace {

/// The value itself or one of its elements.
std::optional<Jsonb> find_string(Jsonb value, std::string_view text) {
  const auto is_it = [text](Jsonb each) {
    return each.kind() == Jsonb::Kind::kString && each.text() == text;
  };
  for (size_t index = 0; value.is_array() && index < value.size(); ++index) {
    if (is_it(value[index])) {
      return value[index];
    }
  }
  return is_it(value) ? std::optional(value) : std::nullopt;
}

class Narrower {
 public:
  explicit Narrower(MemberPath path) : path_(path) {}

  /// Valid until the next call.
  Composite narrow(Jsonb value) {
    size_t depth = 0;
    for (std::optional<Jsonb> member; depth < path_.size() && (member = value.find(path_[depth]));
         ++depth) {
      value = *member;
    }
    if (const auto kept = depth == path_.size() ? value : find_string(value, path_[depth])) {
      result_.assign(1, Composite::tag_of(kJsonb)).append(kept->node());
    } else {
      become(JsonbContainer(Jsonb::Kind::kObject, {}, {}));
    }
    while (depth-- > 0) {
      const std::string_view name = path_[depth];
      const std::string_view node = Composite(result_).body();
      become(JsonbContainer(Jsonb::Kind::kObject, {&name, 1}, {&node, 1}));
    }
    return Composite(result_);
  }

 private:
  void become(const JsonbContainer& object) {
    spare_.assign(1 + object.size_bytes(), Composite::tag_of(kJsonb));
    object.write(&spare_[1]);
    result_.swap(spare_);
  }

  MemberPath path_;
  std::string result_;
  std::string spare_;
};

Vector narrow_each(const Vector& values, MemberPath path) {
  const VectorReader<Composite> wholes = values.reader<Composite>();
  Vector narrowed = Vector::flat(kJsonb, values.size());
  Narrower narrower(path);
  for (size_t row = 0; row < values.size(); ++row) {
    if (wholes.is_null(row)) {
      narrowed.set_null(row);
    } else {
      narrowed.set(row, narrower.narrow(Jsonb(wholes[row])));
    }
  }
  return narrowed;
}

}  // namespace

Vector narrow_to_member(const Vector& values, MemberPath path) {
  if (path.empty()) {
    return values;
  }
  if (values.form() == Vector::Form::kConstant) {
    return Vector::constant(narrow_each(values.entries(), path).value_at(0), values.size());
  }
  return values.form() == Vector::Form::kDictionary && values.entry_count() <= values.size()
             ? Vector::dictionary(narrow_each(values.entries(), path), values.codes(),
                                  values.size())
             : narrow_each(values, path);
}

}  // namespace winnow
