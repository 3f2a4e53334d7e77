// A world as a job file describes it.
#pragma once

#include "base/json/settings_file.hpp"
#include "staging/world/world_script.hpp"

namespace meshkiln {

/// Throws a Fault::Call with the pointer of what is wrong.
WorldScript readWorld(const SettingsFile& file, const Item& world);

}  // namespace meshkiln
