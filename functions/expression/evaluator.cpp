#include "functions/expression/evaluator.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/error.h"
#include "core/vector/few_codes.h"
#include "core/vector/keep_few.h"
#include "functions/scalar/vectorize.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;

/// The argument on whose dictionary a call can be made: the only one that is not constant, if it
/// has no more entries than there are rows to compute.
Vector* find_dictionary(std::vector<Vector>& arguments, size_t row_count) {
  Vector* found = nullptr;
  for (Vector& argument : arguments) {
    if (argument.form() == Vector::Form::kConstant) {
      continue;
    }
    if (found || argument.form() == Vector::Form::kFlat || argument.entry_count() > row_count) {
      return nullptr;
    }
    found = &argument;
  }
  return found;
}

/// Returns false, having done nothing, unless the answers are a small dictionary with few true.
bool keep_by_true_codes(const Vector& answers, Selection& rows) {
  if (answers.form() != Vector::Form::kDictionary ||
      answers.entry_count() > kSmallDictionaryEntries || !has_no_gaps(rows)) {
    return false;
  }
  const VectorReader<bool> values = answers.reader<bool>();
  // The other entries are undefined.
  Selection codes = used_codes(values.codes, answers.entry_count(), rows);
  keep_rows(codes, [&](uint32_t code) {
    return !(values.nulls && values.nulls[code]) && values.entries[code];
  });
  if (codes.size() > kFewCodes) {
    return false;
  }
  keep_few_codes(values.codes, codes, rows);
  return true;
}

void keep_true(const Vector& answers, Selection& rows) {
  if (keep_by_true_codes(answers, rows)) {
    return;
  }
  const VectorReader<bool> values = answers.reader<bool>();
  if (answers.may_have_nulls() || answers.form() == Vector::Form::kConstant) {
    keep_rows(rows, [values](uint32_t row) { return !values.is_null(row) && values[row]; });
  } else if (values.codes) {
    keep_few(rows, [values](size_t row) { return values.entries[values.codes[row]]; });
  } else {
    keep_few(rows, [values](size_t row) { return values.entries[row]; });
  }
}

/// SQL's AND or OR of several operands, one at a time. `decisive` is the value that settles it.
class Connective {
 public:
  Connective(bool decisive, size_t size, Rows rows)
      : decisive_(decisive),
        result_(Vector::flat(kBoolean, size)),
        open_(rows.begin(), rows.end()),
        met_null_(size) {
    std::fill_n(result_.mutable_values<bool>(), size, decisive);
  }

  /// The rows that the next operand may yet settle.
  const Selection& open_rows() const { return open_; }

  void add(const Vector& operand) {
    const VectorReader<bool> values = operand.reader<bool>();
    keep_rows(open_, [&](uint32_t row) {
      if (values.is_null(row)) {
        met_null_[row] = true;
        return true;
      }
      return values[row] != decisive_;
    });
  }

  Vector finish() {
    for (const uint32_t row : open_) {
      if (met_null_[row]) {
        result_.set_null(row);
      } else {
        result_.set(row, !decisive_);
      }
    }
    return std::move(result_);
  }

 private:
  bool decisive_;
  Vector result_;
  Selection open_;
  std::vector<bool> met_null_;
};

class Evaluator {
 public:
  Evaluator(const Batch& batch, const FunctionContext& context)
      : batch_(batch), size_(batch.row_count), context_(context) {}

  Vector evaluate(const Expression& expression, Rows rows) const {
    switch (expression.kind) {
      case Kind::kConstant:
        return Vector::constant(expression.value, size_);
      case Kind::kColumn:
        return batch_.columns[expression.number];
      case Kind::kCall:
      case Kind::kInSet:
        return evaluate_call(expression, rows);
      case Kind::kAnd:
      case Kind::kOr:
        return evaluate_connective(expression, rows);
      case Kind::kCase:
        return evaluate_case(expression, rows);
      case Kind::kCoalesce:
        return evaluate_coalesce(expression, rows);
      case Kind::kArray:
        return evaluate_array(expression, rows);
      case Kind::kAny:
      case Kind::kAll:
        return evaluate_quantified(expression, rows);
      case Kind::kLet:
        return evaluate_let(expression, rows);
      case Kind::kHeld:
        return held_.at(expression.number);
      case Kind::kSubquery:
        return rows.empty() ? Vector::flat(expression.type, size_)
                            : Vector::constant(context_.subquery_value(expression.number), size_);
      case Kind::kParameter:
        break;
    }
    WINNOW_UNREACHABLE();
  }

 private:
  std::vector<Vector> evaluate_arguments(const Expression& expression, Rows rows) const {
    std::vector<Vector> results;
    results.reserve(expression.arguments.size());
    // A result that has no bytes cannot keep those of an argument.
    const bool may_lend = expression.type.physical() < Physical::kBytes && !rows.empty();
    for (const ExpressionPointer& argument : expression.arguments) {
      results.push_back(may_lend ? evaluate_or_lend(*argument, rows) : evaluate(*argument, rows));
    }
    return results;
  }

  /// Does not copy a constant's bytes for each batch: a Bloom filter may have millions.
  Vector evaluate_or_lend(const Expression& expression, Rows rows) const {
    if (expression.type.physical() != Physical::kBytes ||
        (expression.kind != Kind::kConstant && expression.kind != Kind::kSubquery)) {
      return evaluate(expression, rows);
    }
    const Value& value = expression.kind == Kind::kConstant
                             ? expression.value
                             : context_.subquery_value(expression.number);
    if (value.is_null()) {
      return Vector::constant(value, size_);
    }
    Vector lent = Vector::constant(Value::of(value.type(), std::string_view()), size_);
    *lent.mutable_values<std::string_view>() = value.as<std::string_view>();
    return lent;
  }

  Vector evaluate_let(const Expression& let, Rows rows) const {
    Evaluator inner = *this;
    inner.held_[let.arguments[0]->number] = evaluate(*let.arguments[1], rows);
    return inner.evaluate(*let.arguments[2], rows);
  }

  Vector evaluate_call(const Expression& call, Rows rows) const {
    std::vector<Vector> arguments = evaluate_arguments(call, rows);
    const auto apply = [&](Rows wanted, size_t size) {
      return call.kind == Kind::kInSet
                 ? call.set->test(arguments.front(), wanted)
                 : call.function->kernel({arguments, wanted, size, call.type, context_});
    };

    Vector* varying = call.is_volatile ? nullptr : find_dictionary(arguments, rows.size());
    if (!varying) {
      return apply(rows, size_);
    }
    const Vector dictionary = std::exchange(*varying, varying->entries());
    // An entry that no selected row uses must be left alone: the function might fail on it.
    const Selection used = used_codes(dictionary.codes().get(), dictionary.entry_count(), rows);
    return Vector::dictionary(apply(used, dictionary.entry_count()), dictionary.codes(), size_);
  }

  Vector evaluate_connective(const Expression& expression, Rows rows) const {
    Connective connective(expression.kind == Kind::kOr, size_, rows);
    for (const ExpressionPointer& operand : expression.arguments) {
      if (connective.open_rows().empty()) {
        break;
      }
      context_.check_interruption();
      connective.add(evaluate(*operand, connective.open_rows()));
    }
    return connective.finish();
  }

  Vector evaluate_case(const Expression& expression, Rows rows) const {
    const Expressions& arms = expression.arguments;
    Vector result = Vector::flat(expression.type, size_);
    Selection remaining(rows.begin(), rows.end());
    for (size_t arm = 0; arm + 1 < arms.size(); arm += 2) {
      Selection chosen = remaining;
      keep_true(evaluate(*arms[arm], chosen), chosen);
      result.copy_rows(evaluate(*arms[arm + 1], chosen), chosen);
      Selection rest;
      std::ranges::set_difference(remaining, chosen, std::back_inserter(rest));
      remaining = std::move(rest);
    }
    result.copy_rows(evaluate(*arms.back(), remaining), remaining);
    return result;
  }

  Vector evaluate_coalesce(const Expression& expression, Rows rows) const {
    Vector result = Vector::flat(expression.type, size_);
    Selection remaining(rows.begin(), rows.end());
    for (const ExpressionPointer& argument : expression.arguments) {
      const Vector values = evaluate(*argument, remaining);
      Selection present = remaining;
      keep_rows(present, [&](uint32_t row) { return !values.is_null(row); });
      keep_rows(remaining, [&](uint32_t row) { return values.is_null(row); });
      result.copy_rows(values, present);
    }
    for (const uint32_t row : remaining) {
      result.set_null(row);
    }
    return result;
  }

  Vector evaluate_array(const Expression& expression, Rows rows) const {
    const std::vector<Vector> columns = evaluate_arguments(expression, rows);
    Vector result = Vector::flat(expression.type, size_);
    std::vector<Value> elements(columns.size());
    for (const uint32_t row : rows) {
      context_.check_interruption();
      size_t size_bytes = 0;
      for (size_t index = 0; index < columns.size(); ++index) {
        size_bytes += columns[index].slice(row, 1).flat_bytes();
        require_value_fits(size_bytes);
        elements[index] = columns[index].value_at(row);
      }
      write_value(result, row, Value::array(expression.type.element(), elements));
    }
    return result;
  }

  Vector evaluate_quantified(const Expression& expression, Rows rows) const {
    const std::vector<Vector> arguments = evaluate_arguments(expression, rows);
    Vector result = Vector::flat(kBoolean, size_);
    for (const uint32_t row : rows) {
      context_.check_interruption();
      result.set_value(
          row, quantify(expression, arguments[0].value_at(row), arguments[1].value_at(row)));
    }
    return result;
  }

  Value quantify(const Expression& expression, const Value& operand, const Value& array) const {
    if (array.is_null()) {
      return Value(kBoolean);
    }
    const Vector elements = elements_of(array);
    const std::array arguments = {Vector::constant(operand, elements.size()), elements};
    const Selection all = select_all(elements.size());
    const Vector answers =
        expression.function->kernel({arguments, all, all.size(), kBoolean, context_});

    const bool decisive = expression.kind == Kind::kAny;
    const VectorReader<bool> values = answers.reader<bool>();
    if (std::ranges::any_of(
            all, [&](uint32_t i) { return !values.is_null(i) && values[i] == decisive; })) {
      return Value::boolean(decisive);
    }
    return answers.may_have_nulls() ? Value(kBoolean) : Value::boolean(!decisive);
  }

  const Batch& batch_;
  size_t size_;
  const FunctionContext& context_;
  std::map<uint32_t, Vector> held_;
};

}  // namespace

Vector evaluate(const Expression& expression, const Batch& batch, Rows rows,
                const FunctionContext& context) {
  return Evaluator(batch, context).evaluate(expression, rows);
}

std::vector<Vector> evaluate_each(const Expressions& expressions, const Batch& batch, Rows rows,
                                  const FunctionContext& context) {
  std::vector<Vector> results;
  results.reserve(expressions.size());
  for (const ExpressionPointer& expression : expressions) {
    results.push_back(evaluate(*expression, batch, rows, context));
  }
  return results;
}

void keep_matching(const Expression& condition, const Batch& batch, Selection& rows,
                   const FunctionContext& context) {
  keep_true(evaluate(condition, batch, rows, context), rows);
}

Value evaluate_constant(const Expression& expression, const FunctionContext& context) {
  if (expression.kind == Kind::kConstant) {
    return expression.value;
  }
  return evaluate(expression, {.columns = {}, .row_count = 1}, select_all(1), context).value_at(0);
}

}  // namespace winnow
