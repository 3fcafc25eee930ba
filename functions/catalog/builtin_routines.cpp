#include "functions/catalog/builtin_routines.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "functions/catalog/builtin_types.h"
#include "functions/catalog/catalog_objects.h"
#include "functions/function_table.h"

namespace winnow {
namespace {

/// The others that is_operator takes stand for syntax, such as a subscript.
bool is_written_as_operator(std::string_view name) {
  return name.find_first_not_of("+-*/<>=~!@#%^&|?") == std::string_view::npos;
}

struct BuiltinRoutines {
  BuiltinRoutines() {
    for (const Function& function : table) {
      if (!is_operator(function.name)) {
        functions.push_back(describe(function));
      } else if (is_written_as_operator(function.name)) {
        operators.push_back(describe(function));
      }
    }
    add_type_routines("array_", builtin_type_of(kAnyArray).oid);
    for (const CatalogType& type : builtin_types()) {
      if (!type.routine_prefix.empty() && type.routine_prefix != "array_") {
        add_type_routines(type.routine_prefix, type.oid);
      }
    }
    number(functions, kFirstFunctionOid, kFirstOperatorOid);
    number(operators, kFirstOperatorOid, kFirstCastOid);
    for (const CatalogRoutine& routine : functions) {
      by_name[routine.name].push_back(&routine);
    }
  }

  static CatalogRoutine describe(const Function& function) {
    CatalogRoutine routine{kNoOid, std::string(function.name), {}, kNoOid, &function};
    for (const Type parameter : function.parameters) {
      routine.parameters.push_back(builtin_type_of(parameter).oid);
    }
    routine.result = builtin_type_of(function.columns.size() > 1 ? kRecord : function.result).oid;
    return routine;
  }

  void add_type_routines(const std::string& prefix, Oid type) {
    functions.push_back({kNoOid, prefix + "in", {kCStringOid}, type});
    functions.push_back({kNoOid, prefix + "out", {type}, kCStringOid});
    functions.push_back({kNoOid, prefix + "recv", {kInternalOid}, type});
    functions.push_back({kNoOid, prefix + "send", {type}, kBytea.oid()});
  }

  static void number(std::vector<CatalogRoutine>& routines, Oid next, Oid end) {
    for (CatalogRoutine& routine : routines) {
      routine.oid = next++;
    }
    WINNOW_CHECK(next <= end);
  }

  const std::vector<Function> table = list_functions();
  std::vector<CatalogRoutine> functions;
  std::vector<CatalogRoutine> operators;
  std::map<std::string_view, std::vector<const CatalogRoutine*>> by_name;
};

const BuiltinRoutines& builtin_routines() {
  static const BuiltinRoutines routines;
  return routines;
}

const CatalogRoutine* find_routine(const std::vector<CatalogRoutine>& routines, int64_t oid) {
  const auto found = std::ranges::equal_range(routines, oid, {}, &CatalogRoutine::oid);
  return found.empty() ? nullptr : &found.front();
}

}  // namespace

char CatalogRoutine::kind() const {
  if (function && function->is_aggregate()) {
    return 'a';
  }
  return function && function->is_window() ? 'w' : 'f';
}

std::string CatalogRoutine::spell_parameters(std::string_view separator) const {
  std::string text;
  for (const Oid parameter : parameters) {
    text.append(text.empty() ? "" : separator).append(find_builtin_type(parameter)->sql_name);
  }
  return text;
}

const std::vector<CatalogRoutine>& builtin_functions() {
  return builtin_routines().functions;
}

const std::vector<CatalogRoutine>& builtin_operators() {
  return builtin_routines().operators;
}

const CatalogRoutine* find_builtin_function(int64_t oid) {
  return find_routine(builtin_functions(), oid);
}

const CatalogRoutine* find_builtin_operator(int64_t oid) {
  return find_routine(builtin_operators(), oid);
}

std::vector<const CatalogRoutine*> find_builtin_functions(std::string_view name) {
  const auto& by_name = builtin_routines().by_name;
  const auto found = by_name.find(name);
  return found == by_name.end() ? std::vector<const CatalogRoutine*>() : found->second;
}

}  // namespace winnow
