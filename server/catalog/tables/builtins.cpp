// The tables of pg_catalog that describe types, functions, operators and casts.

#include "core/types/array.h"
#include "functions/casts.h"
#include "functions/catalog/builtin_routines.h"
#include "functions/catalog/builtin_types.h"
#include "functions/catalog/object_names.h"
#include "server/catalog/catalog_table.h"

namespace winnow {
namespace {

constexpr Oid kPgProcOid = 1255;
constexpr Oid kPgOperatorOid = 2617;

void list_pg_type(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const CatalogType& type : builtin_types()) {
    const auto routine = [&](const char* suffix) {
      const auto found = find_builtin_functions(type.routine_prefix + suffix);
      return make_reference(kRegProc, found.empty() ? kNoOid : found.front()->oid, catalog);
    };
    rows.add({{"oid", type.oid},
              {"typname", type.name},
              {"typlen", type.length},
              {"typbyval", type.is_passed_by_value()},
              {"typtype", type.is_pseudo() ? 'p' : 'b'},
              {"typcategory", type.category},
              {"typispreferred", type.is_preferred},
              {"typdelim", ','},
              {"typelem", type.element},
              {"typarray", type.array},
              {"typinput", routine("in")},
              {"typoutput", routine("out")},
              {"typreceive", routine("recv")},
              {"typsend", routine("send")},
              {"typalign", type.alignment},
              {"typstorage", type.storage},
              {"typcollation", type.collation}});
  }
}

Value oid_vector(std::span<const Oid> oids) {
  ArrayWriter vector(kOid);
  for (const Oid oid : oids) {
    vector.add(int64_t{oid});
  }
  return Value::of(kOidVector, vector.view().bytes());
}

// The function table does not tell the immutable from the stable, which promises less.
void list_pg_proc(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const CatalogRoutine& routine : builtin_functions()) {
    rows.add({{"oid", routine.oid},
              {"proname", routine.name},
              {"provariadic", routine.is_variadic() ? routine.parameters.back() : kNoOid},
              {"prokind", routine.kind()},
              {"proretset", routine.returns_set()},
              {"provolatile", routine.function && routine.function->is_volatile ? 'v' : 's'},
              {"pronargs", routine.parameters.size()},
              {"prorettype", routine.result},
              {"proargtypes", oid_vector(routine.parameters)},
              {"prosrc", routine.name}});
  }
}

void list_pg_aggregate(const CatalogObjects& catalog, CatalogRows& rows) {
  for (const CatalogRoutine& routine : builtin_functions()) {
    if (routine.kind() == 'a') {
      const bool is_ordered_set = routine.function->is_ordered_set;
      rows.add({{"aggfnoid", make_reference(kRegProc, routine.oid, catalog)},
                {"aggkind", is_ordered_set ? 'o' : 'n'},
                {"aggnumdirectargs", is_ordered_set ? routine.parameters.size() - 1 : 0}});
    }
  }
}

void list_pg_operator(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  for (const CatalogRoutine& routine : builtin_operators()) {
    const bool is_binary = routine.parameters.size() == 2;
    rows.add({{"oid", routine.oid},
              {"oprname", routine.name},
              {"oprkind", is_binary ? 'b' : 'l'},
              {"oprleft", is_binary ? routine.parameters.front() : kNoOid},
              {"oprright", routine.parameters.back()},
              {"oprresult", routine.result}});
  }
}

void list_pg_description(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  const auto add_all = [&](const std::vector<CatalogRoutine>& routines, Oid table) {
    for (const CatalogRoutine& routine : routines) {
      if (!routine.summary().empty()) {
        rows.add(
            {{"objoid", routine.oid}, {"classoid", table}, {"description", routine.summary()}});
      }
    }
  };
  add_all(builtin_functions(), kPgProcOid);
  add_all(builtin_operators(), kPgOperatorOid);
}

/// As in PostgreSQL, those between arrays, and those that any type has with text, are not listed.
std::optional<char> listed_cast_context(Type from, Type to) {
  if (from == to || from.is_array || to.is_array || from == kUnknown || to == kUnknown) {
    return std::nullopt;
  }
  if (can_cast(from, to, CastContext::kImplicit)) {
    return 'i';
  }
  if (builtin_type_of(from).category == 'S' || builtin_type_of(to).category == 'S' ||
      !can_cast(from, to, CastContext::kExplicit)) {
    return std::nullopt;
  }
  return can_cast(from, to, CastContext::kAssignment) ? 'a' : 'e';
}

void list_pg_cast(const CatalogObjects& /*catalog*/, CatalogRows& rows) {
  Oid next = kFirstCastOid;
  for (const CatalogType& source : builtin_types()) {
    for (const CatalogType& target : builtin_types()) {
      if (const auto context = listed_cast_context(Type::from_oid(source.oid).value_or(kUnknown),
                                                   Type::from_oid(target.oid).value_or(kUnknown))) {
        rows.add({{"oid", next++},
                  {"castsource", source.oid},
                  {"casttarget", target.oid},
                  {"castcontext", context}});
      }
    }
  }
}

}  // namespace

std::vector<CatalogTable> builtin_tables() {
  return {
      {"pg_type", 1247,
       "oid oid, typname name, typnamespace oid=11, typowner oid=10, typlen int2, typbyval bool, "
       "typtype char, typcategory char, typispreferred bool, typisdefined bool=t, typdelim char, "
       "typrelid oid=0, typsubscript regproc=-, typelem oid, typarray oid, typinput regproc, "
       "typoutput regproc, typreceive regproc, typsend regproc, typmodin regproc=-, typmodout "
       "regproc=-, typanalyze regproc=-, typalign char, typstorage char, typnotnull bool=f, "
       "typbasetype oid=0, typtypmod int4=-1, typndims int4=0, typcollation oid, typdefaultbin "
       "text, typdefault text, typacl text[]",
       list_pg_type},
      {"pg_proc", kPgProcOid,
       "oid oid, proname name, pronamespace oid=11, proowner oid=10, prolang oid=12, procost "
       "float4=1, prorows float4=0, provariadic oid, prosupport regproc=-, prokind char, prosecdef "
       "bool=f, proleakproof bool=f, proisstrict bool, proretset bool, provolatile char, "
       "proparallel char=s, pronargs int2, pronargdefaults int2=0, prorettype oid, proargtypes "
       "oidvector, proallargtypes oid[], proargmodes char[], proargnames text[], proargdefaults "
       "text, protrftypes oid[], prosrc text, probin text, prosqlbody text, proconfig text[], "
       "proacl text[]",
       list_pg_proc},
      {"pg_aggregate", 2600,
       "aggfnoid regproc, aggkind char, aggnumdirectargs int2, aggtransfn regproc=-, aggfinalfn "
       "regproc=-, aggcombinefn regproc=-, aggserialfn regproc=-, aggdeserialfn regproc=-, "
       "aggmtransfn regproc=-, aggminvtransfn regproc=-, aggmfinalfn regproc=-, aggfinalextra "
       "bool=f, aggmfinalextra bool=f, aggfinalmodify char=r, aggmfinalmodify char=r, aggsortop "
       "oid=0, aggtranstype oid=2281, aggtransspace int4=0, aggmtranstype oid=0, aggmtransspace "
       "int4=0, agginitval text, aggminitval text",
       list_pg_aggregate},
      {"pg_operator", kPgOperatorOid,
       "oid oid, oprname name, oprnamespace oid=11, oprowner oid=10, oprkind char, oprcanmerge "
       "bool=f, oprcanhash bool=f, oprleft oid, oprright oid, oprresult oid, oprcom oid=0, "
       "oprnegate oid=0, oprcode regproc=-, oprrest regproc=-, oprjoin regproc=-",
       list_pg_operator},
      {"pg_description", 2609, "objoid oid, classoid oid, objsubid int4=0, description text",
       list_pg_description},
      {"pg_cast", 2605,
       "oid oid, castsource oid, casttarget oid, castfunc oid=0, castcontext char, castmethod "
       "char=f",
       list_pg_cast},
  };
}

}  // namespace winnow
