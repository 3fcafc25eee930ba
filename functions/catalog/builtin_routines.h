#pragma once

#include <string>
#include <vector>

#include "core/types/object_id.h"
#include "functions/function.h"

/// The function table as pg_proc and pg_operator have it. Oids may change with Winnow's version.
namespace winnow {

struct CatalogRoutine {
  Oid oid = kNoOid;
  std::string name;
  std::vector<Oid> parameters;
  Oid result = kNoOid;
  /// Null for those that read and write a type. They cannot be called, but drivers tell by their
  /// names how a type is sent.
  const Function* function = nullptr;

  /// As prokind has it.
  char kind() const;
  bool returns_set() const { return function && function->returns_set(); }
  bool is_variadic() const { return function && function->is_variadic; }
  std::string_view summary() const { return function ? function->summary : ""; }
  /// The names of the parameters' types.
  std::string spell_parameters(std::string_view separator) const;
};

// Both are in the order of their oids.
const std::vector<CatalogRoutine>& builtin_functions();
const std::vector<CatalogRoutine>& builtin_operators();

// Both give null if there is none.
const CatalogRoutine* find_builtin_function(int64_t oid);
const CatalogRoutine* find_builtin_operator(int64_t oid);

/// Those of builtin_functions that have the name.
std::vector<const CatalogRoutine*> find_builtin_functions(std::string_view name);

}  // namespace winnow
