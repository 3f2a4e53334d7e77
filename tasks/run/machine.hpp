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

void runOnMachine(const MachineSettings& settings, const std::function<void()>& work);

}  // namespace meshkiln
