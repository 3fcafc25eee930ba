#include "storage/encoding/split_objects.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "core/jsonb/jsonb_container.h"
#include "storage/encoding/bytes.h"

namespace winnow {
namespace {

// Readers depend on neither of these.
constexpr size_t kFewestObjects = 32;
/// A name is common if one object in this many has it.
constexpr size_t kObjectsPerCommonName = 16;

/// Room for a jsonb value in a flat vector. Returns where its node is to go.
char* place_value(size_t node_bytes, size_t row, Vector& into) {
  char* const value = into.heap().allocate(1 + node_bytes);
  *value = Composite::tag_of(kJsonb);
  into.mutable_values<Composite>()[row] = Composite({value, 1 + node_bytes});
  return value + 1;
}

Jsonb stored_value(Composite value) {
  require_intact(value.size() > 1, "a jsonb is empty");
  return Jsonb(value);
}

/// Writes objects whose members are given in order.
class ObjectWriter {
 public:
  explicit ObjectWriter(Vector& into) : into_(into) {}

  void add(std::string_view name, Jsonb value) {
    names_.push_back(name);
    nodes_.push_back(value.node());
  }

  void finish(size_t row) {
    const JsonbContainer object(Jsonb::Kind::kObject, names_, nodes_);
    object.write(place_value(object.size_bytes(), row, into_));
    names_.clear();
    nodes_.clear();
  }

 private:
  Vector& into_;
  std::vector<std::string_view> names_;
  std::vector<std::string_view> nodes_;
};

/// In the order of Jsonb::is_key_before.
std::vector<std::string_view> find_common_names(std::span<const Jsonb> objects, size_t most) {
  absl::flat_hash_map<std::string_view, size_t> counts;
  for (const Jsonb object : objects) {
    for (size_t index = 0, size = object.size(); index < size; ++index) {
      ++counts[object.key(index)];
    }
  }
  std::vector<std::string_view> names;
  for (const auto& [name, count] : counts) {
    if (count * kObjectsPerCommonName >= objects.size()) {
      names.push_back(name);
    }
  }
  std::ranges::sort(names, Jsonb::is_key_before);
  if (names.size() > most) {
    std::ranges::stable_sort(names, std::greater(), [&](auto name) { return counts.at(name); });
    names.resize(most);
    std::ranges::sort(names, Jsonb::is_key_before);
  }
  return names;
}

void split_one(Jsonb object, size_t row, std::span<SplitObjects::Member> members,
               ObjectWriter& remainder) {
  auto member = members.begin();
  for (size_t index = 0, size = object.size(); index < size; ++index) {
    const std::string_view name = object.key(index);
    for (; member != members.end() && Jsonb::is_key_before(member->name, name); ++member) {
      member->values.set_null(row);
    }
    if (member != members.end() && member->name == name) {
      const std::string_view node = object[index].node();
      node.copy(place_value(node.size(), row, member++->values), node.size());
    } else {
      remainder.add(name, object[index]);
    }
  }
  for (; member != members.end(); ++member) {
    member->values.set_null(row);
  }
  remainder.finish(row);
}

}  // namespace

std::optional<SplitObjects> SplitObjects::of(std::span<const std::string_view> values,
                                             size_t most_members) {
  if (values.size() < kFewestObjects || most_members == 0) {
    return std::nullopt;
  }
  std::vector<Jsonb> objects;
  objects.reserve(values.size());
  for (const std::string_view value : values) {
    if (!objects.emplace_back(Composite(value)).is_object()) {
      return std::nullopt;
    }
  }

  SplitObjects split{{}, Vector::flat(kJsonb, objects.size())};
  for (const std::string_view name : find_common_names(objects, most_members)) {
    split.members.push_back({name, Vector::flat(kJsonb, objects.size())});
  }
  if (split.members.empty()) {
    return std::nullopt;
  }
  ObjectWriter remainder(split.remainders);
  for (size_t row = 0; row < objects.size(); ++row) {
    split_one(objects[row], row, split.members, remainder);
  }
  return split;
}

void SplitObjects::join(Vector& into) const {
  std::vector<VectorReader<Composite>> columns;
  columns.reserve(members.size());
  for (const Member& member : members) {
    columns.push_back(member.values.reader<Composite>());
  }
  const VectorReader<Composite> others = remainders.reader<Composite>();
  ObjectWriter whole(into);
  for (size_t row = 0; row < remainders.size(); ++row) {
    require_intact(!others.is_null(row) && stored_value(others[row]).is_object(),
                   "the remainder of an object is not one");
    const Jsonb remainder(others[row]);
    const size_t size = remainder.size();
    size_t next = 0;
    for (size_t member = 0; member < members.size(); ++member) {
      if (columns[member].is_null(row)) {
        continue;
      }
      const std::string_view name = members[member].name;
      for (; next < size && Jsonb::is_key_before(remainder.key(next), name); ++next) {
        whole.add(remainder.key(next), remainder[next]);
      }
      whole.add(name, stored_value(columns[member][row]));
    }
    for (; next < size; ++next) {
      whole.add(remainder.key(next), remainder[next]);
    }
    whole.finish(row);
  }
}

Vector objects_around(const SplitObjects::Member& member) {
  const Vector entries = member.values.entries();
  const VectorReader<Composite> values = entries.reader<Composite>();
  Vector objects = Vector::flat(kJsonb, entries.size());
  ObjectWriter object(objects);
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    if (!values.is_null(entry)) {
      object.add(member.name, stored_value(values[entry]));
    }
    object.finish(entry);
  }
  return member.values.form() == Vector::Form::kDictionary
             ? Vector::dictionary(objects, member.values.codes(), member.values.size())
             : objects;
}

}  // namespace winnow
