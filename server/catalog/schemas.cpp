#include "server/catalog/schemas.h"

#include <algorithm>
#include <deque>

#include "server/catalog/activity_views.h"
#include "server/catalog/settings_view.h"
#include "server/catalog/system_views.h"

namespace winnow {
namespace {

class BuiltinSchemas {
 public:
  BuiltinSchemas() {
    begin_schema(fixed::kPgCatalog, kFirstCatalogViewOid);
    for (const auto part : {relation_tables, builtin_tables, server_tables, empty_catalog_tables}) {
      add(part());
    }
    add(settings_view());
    for (const View& view : activity_views()) {
      add(view);
    }

    begin_schema(fixed::kInformationSchema, fixed::kInformationSchema.oid + 1);
    for (const auto part :
         {information_relation_tables, information_server_tables, empty_information_tables}) {
      add(part());
    }

    begin_schema(fixed::kSystem, fixed::kSystem.oid + 1);
    for (const View& view : system_views()) {
      add(view);
    }
    std::ranges::sort(relations_, {}, [](const auto& each) { return each.description->oid; });
  }

  const std::vector<BuiltinRelation>& relations() const { return relations_; }

 private:
  void begin_schema(FixedObject schema, Oid first_view_oid) {
    schema_ = schema;
    next_view_oid_ = first_view_oid;
  }

  void add(std::vector<CatalogTable> tables) {
    for (CatalogTable& table : tables) {
      const std::shared_ptr<CatalogRelation> relation = describe(table.name, table.oid);
      for (const auto& [name, usual] : table.columns) {
        add_column_to(*relation, name, usual.type());
      }
      relations_.push_back(
          {.description = relation, .table = &tables_.emplace_back(std::move(table))});
    }
  }

  void add(const View& view) {
    const std::shared_ptr<CatalogRelation> relation = describe(view.name, kAsView);
    for (const auto& [name, type] : view.columns) {
      add_column_to(*relation, name, type);
    }
    relations_.push_back({.description = relation, .view = &view});
  }

  std::shared_ptr<CatalogRelation> describe(std::string_view name, Oid oid) {
    return std::make_shared<CatalogRelation>(
        CatalogRelation{.oid = oid == kAsView ? next_view_oid_++ : oid,
                        .schema = schema_,
                        .name = std::string(name),
                        .is_view = oid == kAsView,
                        .is_read_by_all = schema_.oid != fixed::kSystem.oid});
  }

  static void add_column_to(CatalogRelation& relation, std::string_view name, Type type) {
    const auto number = static_cast<uint32_t>(relation.columns.size() + 1);
    relation.columns.push_back({number, std::string(name), type});
  }

  std::deque<CatalogTable> tables_;
  std::vector<BuiltinRelation> relations_;
  FixedObject schema_ = fixed::kPgCatalog;
  Oid next_view_oid_ = kNoOid;
};

}  // namespace

const std::vector<BuiltinRelation>& builtin_relations() {
  static const BuiltinSchemas schemas;
  return schemas.relations();
}

const BuiltinRelation* find_builtin_relation(std::string_view schema, std::string_view name) {
  const auto found = std::ranges::find_if(builtin_relations(), [&](const BuiltinRelation& each) {
    return each.description->name == name && each.description->schema.name == schema;
  });
  return found == builtin_relations().end() ? nullptr : &*found;
}

}  // namespace winnow
