#include "tasks/run/shard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "meshkiln/diagnostic.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {
namespace {

constexpr int kMaxShards = 100000;

std::optional<int64_t> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  try {
    return parseInteger(value, 0, INT32_MAX);
  } catch (const Error& error) {
    throw callError(fmt::format("{}: {}", name, error.diagnostic().message));
  }
}

Shard checkedShard(int64_t index, int64_t count) {
  if (count > kMaxShards) throw callError(fmt::format("{} shards is past the limit of {}", count, kMaxShards));
  if (index < 0 || index >= count)
    throw callError(fmt::format("there is no shard {} of {}", index, count), "Shards count from 0");
  return {static_cast<int>(index), static_cast<int>(count)};
}

Shard shardOfScheduler() {
  const std::optional<int64_t> total = variable("MESHKILN_SHARD_COUNT");
  if (const auto task = variable("SLURM_ARRAY_TASK_ID")) {
    if (total) return checkedShard(*task, *total);
    const int64_t first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
    const int64_t step = std::max<int64_t>(variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
    const std::optional<int64_t> count = variable("SLURM_ARRAY_TASK_COUNT"), last = variable("SLURM_ARRAY_TASK_MAX");
    if (!count || (last && *last != first + (*count - 1) * step))
      throw callError("the Slurm array is not one even range", "Set MESHKILN_SHARD_COUNT, and number the tasks from 0");
    return checkedShard((*task - first) / step, *count);
  }
  if (const auto index = variable("JOB_COMPLETION_INDEX")) {
    if (!total)
      throw callError("Kubernetes does not tell a pod how many there are",
                      "Set MESHKILN_SHARD_COUNT to the job's completions");
    return checkedShard(*index, *total);
  }
  throw callError("neither SLURM_ARRAY_TASK_ID nor JOB_COMPLETION_INDEX is set", "Give I/N");
}

}  // namespace

bool Shard::touches(size_t model, size_t models) const {
  const auto shard = static_cast<size_t>(index), shards = static_cast<size_t>(count);
  return model * shards < (shard + 1) * models && shard * models < (model + 1) * shards;
}

FrameRange Shard::framesOf(size_t model, size_t models, int frames) const {
  const auto boundary = [&](int64_t shard) {
    // In N-ths of the model.
    const int64_t share =
        std::clamp<int64_t>(shard * static_cast<int64_t>(models) - static_cast<int64_t>(model) * count, 0, count);
    return static_cast<int>((share * frames + count - 1) / count);
  };
  return {boundary(index), boundary(index + 1)};
}

Shard parseShard(std::string_view text) {
  if (text == "auto") return shardOfScheduler();
  const std::vector<std::string_view> parts = splitAt(text, '/');
  if (parts.size() != 2) throw callError(fmt::format("expected I/N or auto, not \"{}\"", text));
  return checkedShard(parseInteger(parts[0], 0, kMaxShards), parseInteger(parts[1], 1, kMaxShards));
}

}  // namespace meshkiln
