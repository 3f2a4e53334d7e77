// How much of the machine a command uses. No pixel depends on it.
#pragma once

#include <optional>

#include "tasks/options/option.hpp"

namespace meshkiln {

struct MachineSettings {
  std::optional<int> threads;
  std::optional<std::string> simd;
};

Options machineOptions(MachineSettings& settings);

Option threadsOption(std::optional<int>& threads);

/// Without a count, on one thread for each core that the process may use.
void runOnThreads(std::optional<int> threads, const std::function<void()>& work);

/// Also caps the instruction set, for the whole process.
void runOnMachine(const MachineSettings& settings, const std::function<void()>& work);

}  // namespace meshkiln
