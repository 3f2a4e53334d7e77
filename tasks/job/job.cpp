#include "tasks/job/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/printable.hpp"
#include "tasks/run/machine.hpp"
#include "tasks/run/shard.hpp"

namespace meshkiln {
namespace {

struct JobTask {
  Command command;
  std::string pointer;
  std::vector<std::string> settings;
};

void setIfKnown(const Command& command, const std::string& name, const std::string& value) {
  const auto option = std::ranges::find(command.options, name, &Option::name);
  if (option != command.options.end()) option->set(value);
}

/// Each is absolute and ends in a slash. A pattern stands for its folder.
std::vector<std::string> pathsGivenTo(const JobTask& task, bool (*isWanted)(const Option&)) {
  std::vector<std::string> paths;
  for (const std::string& setting : task.settings) {
    const size_t equals = setting.find('=');
    const Option& option = *std::ranges::find(task.command.options, setting.substr(0, equals), &Option::name);
    if (option.kind != ValueKind::Path || !isWanted(option)) continue;
    const std::string text = setting.substr(equals + 1);
    const size_t field = text.find('{');
    const std::filesystem::path fixed =
        field == std::string::npos ? text : text.substr(0, text.rfind('/', field) + 1) + '.';
    paths.push_back((absolute(fixed) / "").lexically_normal());
  }
  return paths;
}

/// Whether an input of `reader` is, holds or lies in the output of `writer`.
bool readsOutputOf(const JobTask& reader, const JobTask& writer) {
  const bool isOfUse =
      writer.command.name == "convert" || (writer.command.name == "render" && reader.command.name == "diff");
  for (const std::string& input : pathsGivenTo(reader, [](const Option& option) { return option.positional; }))
    for (const std::string& output : pathsGivenTo(writer, [](const Option& option) { return option.name == "output"; }))
      if (isOfUse && (output.starts_with(input) || input.starts_with(output))) return true;
  return false;
}

/// A task that cannot be divided goes whole to one shard, with those whose outputs it reads.
std::vector<JobTask> shareOfShard(std::vector<JobTask> tasks, Shard shard, const std::filesystem::path& job) {
  std::vector<int> owners;
  for (size_t reader = 0; reader < tasks.size(); ++reader) {
    owners.push_back(static_cast<int>(reader) % shard.count);
    for (size_t writer = 0; writer < reader && shard.count > 1; ++writer) {
      if (!readsOutputOf(tasks[reader], tasks[writer])) continue;
      if (tasks[reader].command.name == "render" || tasks[writer].command.name == "render")
        throw Error(Fault::Call, {.file = job.string(),
                                  .pointer = tasks[reader].pointer,
                                  .message = "it reads what " + tasks[writer].pointer +
                                             " writes, and shards do not wait for each other",
                                  .remedy = "Put the two in separate jobs"});
      std::ranges::replace(owners, int{owners[reader]}, int{owners[writer]});
    }
  }
  std::vector<JobTask> share;
  for (size_t i = 0; i < tasks.size(); ++i)
    if (tasks[i].command.name == "render" || owners[i] == shard.index) share.push_back(std::move(tasks[i]));
  return share;
}

/// Every task is configured before any runs, so a slip in the last costs no time.
std::vector<JobTask> tasksOfJob(const JobSettings& settings, std::span<const CommandMaker> commands) {
  const std::vector<TaskKind> kinds = taskKindsOf(commands);
  const JobFile job(settings.file, kinds);
  const Shard shard = settings.handedOn.contains("shard") ? parseShard(settings.handedOn.at("shard")) : Shard();
  std::vector<JobTask> tasks;
  int renders = 0;
  for (size_t i = 0; i < job.taskCount(); ++i) {
    JobTask task{commands[std::ranges::find(kinds, job.commandOf(i), &TaskKind::name) - kinds.begin()](),
                 job.pointerOf(i)};
    // Tasks may share an output folder, and each needs a manifest of its own there.
    if (task.command.name == "render" && ++renders > 1)
      setIfKnown(task.command, "manifest-tag", std::to_string(renders));
    task.settings = job.configure(i, task.command.options);
    for (const auto& [name, value] : settings.handedOn) setIfKnown(task.command, name, value);
    tasks.push_back(std::move(task));
  }
  return shareOfShard(std::move(tasks), shard, settings.file);
}

void describeTask(const JobTask& task, TaskContext& context) {
  context.print(printableLine(fmt::format("{} {}", task.command.name, fmt::join(task.settings, " "))) + '\n');
  try {
    if (task.command.describe) task.command.describe(context);
  } catch (const Error& error) {
    const Diagnostic& cause = error.diagnostic();
    if (cause.file.empty()) throw;
    context.print(
        printableLine(fmt::format("  {}: {}, unless an earlier task changes that", cause.file, cause.message)) + '\n');
  }
}

}  // namespace

std::vector<TaskKind> taskKindsOf(std::span<const CommandMaker> commands) {
  std::vector<TaskKind> kinds;
  for (const CommandMaker make : commands) {
    const Command command = make();
    kinds.push_back({command.name, command.options});
  }
  return kinds;
}

int runJob(const JobSettings& settings, std::span<const CommandMaker> commands, TaskContext& context) {
  context.guard.noteInput(settings.file);
  std::optional<int> threads;
  if (settings.handedOn.contains("threads")) threadsOption(threads).set(settings.handedOn.at("threads"));
  int status = 0;
  for (const JobTask& task : tasksOfJob(settings, commands)) {
    if (context.isStopped()) break;
    try {
      if (settings.dryRun)
        describeTask(task, context);
      else
        runOnThreads(threads, [&] { status = std::max(status, task.command.run(context)); });
    } catch (const Error& error) {
      if (error.fault() == Fault::System) throw;
      Diagnostic diagnostic = error.diagnostic();
      if (diagnostic.file.empty() || (diagnostic.file == settings.file && diagnostic.pointer.empty())) {
        diagnostic.file = settings.file.string();
        diagnostic.pointer = task.pointer;
      }
      context.report(diagnostic);
      status = std::max(status, static_cast<int>(error.fault()));
    }
  }
  return status;
}

}  // namespace meshkiln
