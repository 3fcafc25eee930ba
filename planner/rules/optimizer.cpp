#include "planner/rules/optimizer.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "planner/rules/decorrelate.h"
#include "planner/rules/rules.h"

namespace winnow {
namespace {

struct Rule {
  std::string_view name;
  void (*apply)(Plan&, const FunctionContext&);
  /// It also runs before decorrelation, so that a subquery is computed only for the rows that the
  /// filters around it keep.
  bool is_early = false;
};

constexpr auto kRules = std::to_array<Rule>({
    {"inline_subplans", rules::inline_subplans, true},
    {"fold_constants", rules::fold_constants, true},
    {"push_filters", rules::push_filters, true},
    {"order_joins", rules::order_joins},
    {"extract_keys", rules::extract_keys},
    {"use_templates", rules::use_templates},
    {"limit_sorts", rules::limit_sorts},
    {"read_members", rules::read_members},
    {"prune_columns", rules::prune_columns},
    {"place_runtime_filters", rules::place_runtime_filters},
});

}  // namespace

void optimize(Plan& plan, const FunctionContext& context, RuleSet disabled) {
  const auto apply_rules = [&](bool only_early) {
    for (size_t position = 0; position < kRules.size(); ++position) {
      if (!disabled.contains(position) && (kRules[position].is_early || !only_early)) {
        context.check_interruption();
        kRules[position].apply(plan, context);
      }
    }
  };
  rules::widen_hashed_decimals(plan);
  if (has_lateral_join(plan)) {
    apply_rules(/*only_early=*/true);
    const auto* pushing = std::ranges::find(kRules, &rules::push_filters, &Rule::apply);
    decorrelate(plan, !disabled.contains(pushing - kRules.begin()), context);
  }
  apply_rules(/*only_early=*/false);
}

plan::Scan complete_scan(const plan::Scan& scan, const FunctionContext& context) {
  Plan alone;
  alone.main.root.operation = scan;
  rules::fold_constants(alone, context);
  rules::extract_keys(alone, context);
  return std::move(*alone.main.root.as<plan::Scan>());
}

RuleSet RuleSet::parse(std::string_view names) {
  RuleSet set;
  while (!trim(names).empty()) {
    const size_t comma = std::min(names.find(','), names.size());
    const std::string_view name = trim(names.substr(0, comma));
    names.remove_prefix(std::min(comma + 1, names.size()));

    const auto* rule = std::ranges::find(kRules, name, &Rule::name);
    if (name == "all") {
      set.bits_ = ~uint32_t{0};
    } else if (rule != kRules.end()) {
      set.bits_ |= 1U << (rule - kRules.begin());
    } else {
      throw Error(sqlstate::kInvalidParameterValue, "there is no rule {}", quote_for_message(name))
          .with_hint(fmt::format("The rules are {}.", parse("all").format()));
    }
  }
  return set;
}

std::string RuleSet::format() const {
  std::string names;
  for (size_t position = 0; position < kRules.size(); ++position) {
    if (contains(position)) {
      names.append(names.empty() ? "" : ", ").append(kRules[position].name);
    }
  }
  return names;
}

}  // namespace winnow
