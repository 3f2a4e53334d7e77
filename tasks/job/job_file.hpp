// Job files: lists of tasks whose keys are the options of a command.
#pragma once

#include "base/json/settings_file.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {

inline constexpr int kJobVersion = 1;

/// A command that tasks may name.
struct TaskKind {
  std::string name;
  Options options;
};

class JobFile {
 public:
  /// Checks every key. Every fault is a Fault::Call with the file and a JSON pointer.
  JobFile(const std::filesystem::path& path, std::vector<TaskKind> kinds);

  size_t taskCount() const { return tasks_.size(); }
  const std::string& commandOf(size_t task) const { return kinds_[kindOfTask_[task]].name; }
  const std::string& pointerOf(size_t task) const { return tasks_[task].pointer(); }

  /// Sets `options`, which are a fresh set of the task's command, from the task and the defaults that it does
  /// not contradict.
  /// Returns the values as "key=value", for people to read.
  std::vector<std::string> configure(size_t task, const Options& options) const;

 private:
  struct Given {
    const Option* option;
    Item value;
    ptrdiff_t distance;  ///< 0 in the task, 1 in its command's defaults, 2 in those of all.
    std::vector<std::string> texts;
  };

  std::vector<Given> givenTo(size_t task, const Options& options) const;
  void checkKeys(const Item& object, std::span<const TaskKind> kinds, std::vector<std::string_view> others) const;
  std::string textOf(const Item& value, const Option& option) const;
  std::vector<std::string> textsOf(const Item& value, const Option& option) const;

  SettingsFile file_;
  std::vector<TaskKind> kinds_;
  std::vector<Item> tasks_;
  std::vector<size_t> kindOfTask_;
};

/// JSON Schema, draft 7.
std::string jobSchema(std::span<const TaskKind> kinds);

}  // namespace meshkiln
