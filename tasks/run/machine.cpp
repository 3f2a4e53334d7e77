#include "tasks/run/machine.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "base/system/cores.hpp"
#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln {

Option threadsOption(std::optional<int>& threads) {
  return integerOption("threads", "How many to use (default: one a core, within a container's quota)", threads, 1,
                       1024);
}

Options machineOptions(MachineSettings& settings) {
  const std::vector<std::string> sets = render::knownInstructionSets();
  return {threadsOption(settings.threads),
          indexOption("simd", "Use no better instruction set than this", sets,
                      [&settings, sets](size_t index) { settings.simd = sets[index]; })};
}

void runOnThreads(std::optional<int> threads, const std::function<void()>& work) {
  static const std::optional<int> kQuota = coresOfQuota();
  if (!threads && kQuota && *kQuota < tbb::this_task_arena::max_concurrency()) threads = kQuota;
  if (!threads) return work();
  std::optional<tbb::global_control> moreThanCores;
  if (*threads > tbb::info::default_concurrency())
    moreThanCores.emplace(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(*threads));
  tbb::task_arena(*threads).execute(work);
}

void runOnMachine(const MachineSettings& settings, const std::function<void()>& work) {
  render::capInstructionSet(settings.simd.value_or(render::knownInstructionSets().front()));
  runOnThreads(settings.threads, work);
}

}  // namespace meshkiln
