#include "tasks/job/job_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

JobFile::JobFile(const std::filesystem::path& path, std::vector<TaskKind> kinds)
    : file_(SettingsFile::load(path, kJobVersion)), kinds_(std::move(kinds)) {
  const Item root = file_.root();
  checkKeys(root, {}, {"$schema", "version", "defaults", "tasks"});
  std::vector<std::string_view> commands;
  for (const TaskKind& kind : kinds_) commands.push_back(kind.name);
  if (const Item defaults = root["defaults"]) {
    checkKeys(defaults, kinds_, commands);
    for (const TaskKind& kind : kinds_)
      if (defaults[kind.name]) checkKeys(defaults[kind.name], {&kind, 1}, {});
  }
  tasks_ = file_.array(root["tasks"]);
  if (tasks_.empty()) file_.fail(root["tasks"], "the job has no tasks");
  for (const Item& task : tasks_) {
    if (!task["command"]) file_.fail(task, R"(a task must be an object with a "command")");
    kindOfTask_.push_back(file_.choice(task["command"], commands));
    checkKeys(task, {&kinds_[kindOfTask_.back()], 1}, {"command"});
  }
}

void JobFile::checkKeys(const Item& object, std::span<const TaskKind> kinds,
                        std::vector<std::string_view> others) const {
  for (const TaskKind& kind : kinds)
    for (const Option& option : kind.options) others.push_back(option.name);
  file_.expectKeys(object, others);
}

std::string JobFile::textOf(const Item& value, const Option& option) const {
  const Json& json = value.json();
  if (option.kind == ValueKind::Flag) return file_.flag(value) ? "true" : "false";
  if (json.is_boolean() && std::ranges::count(option.choices, "on") > 0) return value.flag() ? "on" : "off";
  // Scripts write a count that they have worked out as 36.0.
  if (json.is_number_float() && option.kind != ValueKind::Path) return fmt::format("{}", value.number());
  if (json.is_number() && option.kind != ValueKind::Path) return json.dump();
  if (json.is_array() && !json.empty() && option.kind == ValueKind::Text) {
    std::string joined;
    for (const Item& part : value.items()) joined += textOf(part, {}) + (option.valueName == "WxH" ? 'x' : ',');
    joined.pop_back();
    return joined;
  }
  if (!json.is_string())
    file_.fail(value, option.kind == ValueKind::Path ? "this must be a path" : "this must be a string or a number");
  const std::filesystem::path text = value.text();
  if (const size_t equals = text.native().find('='); option.valueName.ends_with("=FILE") && equals != std::string::npos)
    return text.native().substr(0, equals + 1) +
           (std::filesystem::path(file_.name()).parent_path() / file_.pathText(value).substr(equals + 1)).string();
  const bool isPath = option.kind == ValueKind::Path ||
                      (option.kind == ValueKind::Text && option.valueName.find('=') == std::string::npos &&
                       text.extension() == ".json") ||
                      (option.valueName == "NAME|FILE" && (text.has_extension() || text.has_parent_path()));
  return isPath && text != "-" ? std::filesystem::path(file_.name()).parent_path() / file_.pathText(value) : text;
}

std::vector<std::string> JobFile::textsOf(const Item& value, const Option& option) const {
  if (!option.repeatable || !value.json().is_array()) return {textOf(value, option)};
  std::vector<std::string> texts;
  for (const Item& each : value.items()) texts.push_back(textOf(each, option));
  return texts;
}

std::vector<JobFile::Given> JobFile::givenTo(size_t task, const Options& options) const {
  const Item defaults = file_.root()["defaults"];
  const Item places[] = {tasks_[task], defaults[commandOf(task)], defaults};
  std::vector<Given> given;
  for (const Option& option : options) {
    // The nearest place that has the key decides, and null there unsets it.
    const Item* place = std::ranges::find_if(places, [&](const Item& object) { return object.has(option.name); });
    if (place == std::end(places) || !(*place)[option.name]) {
      if (option.required) file_.fail(tasks_[task], "the task needs \"" + option.name + '"');
      continue;
    }
    const Item value = (*place)[option.name];
    given.push_back({&option, value, place - places,
                     option.kind == ValueKind::Object ? std::vector<std::string>() : textsOf(value, option)});
  }
  return given;
}

std::vector<std::string> JobFile::configure(size_t task, const Options& options) const {
  std::vector<Given> given = givenTo(task, options);
  for (ptrdiff_t distance = 0; distance < 3; ++distance) {
    for (const Given& near : given) {
      for (Given& far : given) {
        if (near.distance != distance || far.distance < distance || near.texts.empty() || far.texts.empty() ||
            !contradict(options, {near.option->name, near.texts.back()}, {far.option->name, far.texts.back()}))
          continue;
        if (far.distance == distance) file_.fail(far.value, "this cannot go with \"" + near.option->name + '"');
        far.texts.clear();  // A default gives way.
      }
    }
  }

  std::vector<std::string> settings;
  for (const Given& each : given) {
    if (each.option->kind == ValueKind::Object) each.option->setObject(file_, each.value);
    for (const std::string& text : each.texts) {
      try {
        each.option->set(text);
      } catch (const Error& error) {
        file_.fail(each.value, error.diagnostic().message, error.diagnostic().remedy);
      }
      settings.push_back(each.option->name + '=' + text);
    }
  }
  return settings;
}

}  // namespace meshkiln
