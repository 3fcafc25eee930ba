#include "core/json_form.h"
#include "core/types/array.h"
#include "functions/aggregate/accumulate.h"
#include "functions/topics.h"

namespace winnow {
namespace {

using Bytes = std::optional<std::string>;

/// Bytes end to end, in the order of their rows.
class List {
 public:
  void merge(const List& other) { append(other.bytes_); }
  size_t heap_bytes() const { return bytes_.capacity(); }

 protected:
  const std::string& bytes() const { return bytes_; }

  // Memory is charged after a batch, which by then might have repeated a long constant many times.
  void append(std::string_view more) {
    if (bytes_.size() + more.size() > limits::kMaxComputedBytes) {
      throw Error(sqlstate::kProgramLimitExceeded, "an aggregate may make at most {} bytes",
                  limits::kMaxComputedBytes);
    }
    bytes_ += more;
  }

 private:
  std::string bytes_;
};

/// Each value follows its delimiter. The first delimiter is dropped only at the end, since a merge
/// may put other rows before it.
class Strings : public List {
 public:
  void add(std::string_view value, std::optional<std::string_view> delimiter) {
    start_ = start_ ? start_ : delimiter.value_or("").size();
    append(delimiter.value_or(""));
    append(value);
  }

  void merge(const Strings& other) {
    start_ = start_ ? start_ : other.start_;
    List::merge(other);
  }

  static Bytes join(const Strings& strings) {
    return strings.start_ ? Bytes(strings.bytes().substr(*strings.start_)) : std::nullopt;
  }

 private:
  std::optional<size_t> start_;
};

/// The arguments of each row in turn, as the elements of an array are written.
class Elements : public List {
 public:
  void add(Cells arguments) {
    for (size_t index = 0; index < arguments.size(); ++index) {
      ArrayWriter writer(arguments[index].type());
      writer.add_value(arguments[index].value());
      append(writer.view().bytes().body());
    }
  }

  static Bytes to_array(const AggregateSetup& setup, const Elements& elements) {
    return elements.bytes().empty()
               ? std::nullopt
               : Bytes(Composite::tag_of(setup.result_type) + elements.bytes());
  }

  /// Of one argument an array, and of two an object.
  static Bytes to_jsonb(const AggregateSetup& setup, const Elements& elements) {
    if (elements.bytes().empty()) {
      return std::nullopt;
    }
    const bool has_keys = setup.arguments.size() == 2;
    const TimeZone& zone = setup.context.time_zone;

    JsonbWriter writer;
    has_keys ? writer.begin_object() : writer.begin_array();
    for (ArrayView::Iterator next(elements.bytes()); next != ArrayView::end(); ++next) {
      if (has_keys) {
        writer.add_key(to_json_key((*next).to_value(setup.arguments.front()), zone));
        ++next;
      }
      add_as_json((*next).to_value(setup.arguments.back()), zone, writer);
    }
    writer.end();
    return std::move(writer).finish();
  }
};

std::unique_ptr<Accumulator> refuse_arrays(const AggregateSetup& /*setup*/) {
  throw not_supported("an array of more than one dimension");
}

}  // namespace

void add_list_aggregates(FunctionList& table) {
  table.begin_topic("Aggregates");
  table.define("string_agg", "The values that are not NULL, with a delimiter between them.");
  for (const Type type : {kText, kBytea}) {
    table.aggregate({type, type}, type, accumulate<Strings::join>).as_order_sensitive();
  }
  table.define("array_agg", "An array of the values, with their NULLs.")
      .aggregate({kAnyElement}, kAnyArray, accumulate<Elements::to_array>)
      .as_order_sensitive();
  table.define("array_agg", "").aggregate({kAnyArray}, kAnyArray, refuse_arrays);
  table.define("jsonb_agg", "A JSON array of the values.")
      .aggregate({kAnyElement}, kJsonb, accumulate<Elements::to_jsonb>)
      .as_order_sensitive();
  table.define("jsonb_object_agg", "A JSON object of keys and values. A key's last value is kept.")
      .aggregate({kAnyType, kAnyType}, kJsonb, accumulate<Elements::to_jsonb>)
      .as_order_sensitive();
}

}  // namespace winnow
