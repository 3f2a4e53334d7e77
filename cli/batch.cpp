#include <algorithm>

#include "cli/command.hpp"
#include "tasks/job/job.hpp"

namespace meshkiln::cli {

Command batchCommand() {
  static constexpr CommandMaker kTasks[] = {validateCommand, convertCommand, renderCommand, diffCommand};
  struct Call {
    JobSettings job;
    bool printSchema = false;
  };
  const auto call = std::make_shared<Call>();
  Option job =
      positional(pathOption("job", "JOB.json", "A list of validate, convert, render and diff tasks", call->job.file));
  job.required = false;
  Options options = {job, flagOption("dry-run", "List the work, and do none", call->job.dryRun),
                     flagOption("schema", "Print the JSON Schema of job files, and stop", call->printSchema)};
  const Command render = renderCommand();
  for (const std::string name : {"resume", "shard", "threads", "simd"}) {
    Option& option = options.emplace_back(*std::ranges::find(render.options, name, &Option::name));
    option.set = [render, check = option.set, name, call](const std::string& value) {
      check(value);
      call->job.handedOn[name] = value;
    };
  }
  return {"batch",
          "Run the tasks of a job file",
          {"meshkiln batch job.json --dry-run", "meshkiln batch job.json --resume --shard auto"},
          std::move(options),
          [call](TaskContext& context) {
            if (call->printSchema) {
              context.print(jobSchema(taskKindsOf(kTasks)));
              return 0;
            }
            if (call->job.file.empty()) throw callError("there is nothing to do", "Name a job file");
            return runJob(call->job, kTasks, context);
          }};
}

}  // namespace meshkiln::cli
