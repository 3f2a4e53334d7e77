// What a target can afford, and what a model costs.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "pipeline/bake/sizes.hpp"
#include "pipeline/document/document.hpp"
#include "pipeline/findings/findings.hpp"

namespace meshkiln {

enum class BudgetUnit : uint8_t { Count, Size, Flag };

struct BudgetKind {
  std::string_view key;  ///< In a profile's "limits".
  Code code;
  BudgetUnit unit;
  std::string_view noun;  ///< Follows the amount in a message.
};

std::span<const BudgetKind> budgetKinds();

struct Budgets {
  std::map<Code, uint64_t> limits;  ///< A flag that is set has an entry.
  bool compact = false;             ///< Flash is measured as `convert --compact` would write it.
  /// The sizes of the model as it would be converted. Limits on flash and RAM need it.
  std::function<ModelSizes(Document document, bool compact)> measureBaked;

  bool needBake() const { return limits.contains(Code::BUDGET_FLASH) || limits.contains(Code::BUDGET_RAM); }
};

void checkBudgets(Document document, const Budgets& budgets, Findings& findings);

}  // namespace meshkiln
