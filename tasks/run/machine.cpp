#include "tasks/run/machine.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln {

Options machineOptions(MachineSettings& settings) {
  const std::vector<std::string> sets = render::knownInstructionSets();
  return {integerOption("threads", "How many to use (default: one a core)", settings.threads, 1, 1024),
          indexOption("simd", "Use no better instruction set than this", sets,
                      [&settings, sets](size_t index) { settings.simd = sets[index]; })};
}

void runOnMachine(const MachineSettings& settings, const std::function<void()>& work) {
  render::capInstructionSet(settings.simd.value_or(render::knownInstructionSets().front()));
  if (!settings.threads) return work();
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism,
                                    static_cast<size_t>(*settings.threads));
  tbb::task_arena(*settings.threads).execute(work);
}

}  // namespace meshkiln
