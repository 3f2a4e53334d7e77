#include <hwy/targets.h>

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln::render {
namespace {

struct InstructionSet {
  const char* name;
  int64_t target;  ///< Highway's bit, which is lower for a better set.
};

constexpr InstructionSet kInstructionSets[] = {
#if HWY_ARCH_X86
    {"avx512", HWY_AVX3},
    {"avx2", HWY_AVX2},
    {"sse4", HWY_SSE4},
#elif HWY_ARCH_ARM
    {"neon", HWY_NEON},
#endif
    {"scalar", HWY_EMU128 | HWY_SCALAR}};

}  // namespace

std::vector<std::string> knownInstructionSets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : kInstructionSets) names.emplace_back(set.name);
  return names;
}

std::vector<std::string> supportedInstructionSets() {
  const int64_t supported = hwy::SupportedTargets() & HWY_TARGETS;
  hwy::GetChosenTarget().Update(supported);
  std::vector<std::string> names;
  for (const InstructionSet& set : kInstructionSets)
    if ((set.target & supported) != 0) names.emplace_back(set.name);
  return names;
}

void capInstructionSet(std::string_view name) {
  int64_t better = 0;
  for (const InstructionSet& set : kInstructionSets)
    if (set.name == name) better = (set.target & -set.target) - 1;
  hwy::DisableTargets(better);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

}  // namespace meshkiln::render
