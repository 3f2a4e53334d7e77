#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "cli/command.hpp"
#include "tasks/job/job_file.hpp"
#include "tasks/run/shard.hpp"

namespace meshkiln::cli {
namespace {

constexpr Command (*kTaskCommands[])() = {validateCommand, convertCommand, renderCommand, diffCommand};

struct BatchCall {
  std::filesystem::path job;
  bool dryRun = false;
  bool printSchema = false;
  std::map<std::string, std::string> handedOn;  ///< Options for every task that has them.
};

struct Task {
  Command command;
  std::string pointer;
  std::vector<std::string> settings;
};

std::vector<TaskKind> taskKinds() {
  std::vector<TaskKind> kinds;
  for (const auto make : kTaskCommands) {
    const Command command = make();
    kinds.push_back({command.name, command.options});
  }
  return kinds;
}

void setIfKnown(const Command& command, const std::string& name, const std::string& value) {
  const auto option = std::ranges::find(command.options, name, &Option::name);
  if (option != command.options.end()) option->set(value);
}

/// Every task is configured before any runs, so a slip in the last costs no time. A task that cannot be divided goes
/// whole to one shard.
std::vector<Task> tasksOf(const BatchCall& call) {
  const std::vector<TaskKind> kinds = taskKinds();
  const JobFile job(call.job, kinds);
  const Shard shard = call.handedOn.contains("shard") ? parseShard(call.handedOn.at("shard")) : Shard();
  std::vector<Task> tasks;
  int renders = 0;
  for (size_t i = 0; i < job.taskCount(); ++i) {
    Task task{kTaskCommands[std::ranges::find(kinds, job.commandOf(i), &TaskKind::name) - kinds.begin()](),
              job.pointerOf(i)};
    // Tasks may share an output folder, and each needs a manifest of its own there.
    if (task.command.name == "render" && ++renders > 1)
      setIfKnown(task.command, "manifest-tag", std::to_string(renders));
    task.settings = job.configure(i, task.command.options);
    for (const auto& [name, value] : call.handedOn) setIfKnown(task.command, name, value);
    if (task.command.name == "render" || static_cast<int>(i) % shard.count == shard.index)
      tasks.push_back(std::move(task));
  }
  return tasks;
}

std::string describeTask(const Task& task) {
  std::string text = fmt::format("{} {}\n", task.command.name, fmt::join(task.settings, " "));
  try {
    if (task.command.describe) text += task.command.describe();
  } catch (const Error& error) {
    if (error.diagnostic().file.empty()) throw;
    text += fmt::format("  {}: {}, unless an earlier task changes that\n", error.diagnostic().file,
                        error.diagnostic().message);
  }
  return text;
}

int runBatch(const BatchCall& call, TaskContext& context) {
  if (call.printSchema) {
    printResult(jobSchema(taskKinds()));
    return 0;
  }
  if (call.job.empty()) throw callError("there is nothing to do", "Name a job file");
  int status = 0;
  for (const Task& task : tasksOf(call)) {
    try {
      if (call.dryRun)
        printResult(describeTask(task));
      else
        status = std::max(status, task.command.run(context));
    } catch (const Error& error) {
      if (error.fault() == Fault::System) throw;
      Diagnostic diagnostic = error.diagnostic();
      if (diagnostic.file.empty() || (diagnostic.file == call.job && diagnostic.pointer.empty()))
        diagnostic.file = call.job.string(), diagnostic.pointer = task.pointer;
      printDiagnostic(diagnostic);
      status = std::max(status, static_cast<int>(error.fault()));
    }
  }
  return status;
}

}  // namespace

Command batchCommand() {
  const auto call = std::make_shared<BatchCall>();
  Option job =
      positional(pathOption("job", "JOB.json", "A list of validate, convert, render and diff tasks", call->job));
  job.required = false;
  Options options = {job, flagOption("dry-run", "List the work, and do none", call->dryRun),
                     flagOption("schema", "Print the JSON Schema of job files, and stop", call->printSchema)};
  const Command render = renderCommand();
  for (const std::string name : {"resume", "shard", "threads", "simd"}) {
    Option& option = options.emplace_back(*std::ranges::find(render.options, name, &Option::name));
    option.set = [render, check = option.set, name, call](const std::string& value) {
      check(value);
      call->handedOn[name] = value;
    };
  }
  return {"batch",
          "Run the tasks of a job file",
          {"meshkiln batch job.json --dry-run", "meshkiln batch job.json --resume --shard auto"},
          std::move(options),
          [call](TaskContext& context) { return runBatch(*call, context); }};
}

}  // namespace meshkiln::cli
