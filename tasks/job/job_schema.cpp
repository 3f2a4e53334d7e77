// The schema comes from the options' own definitions, so the two cannot drift apart.
#include <nlohmann/json.hpp>

#include "staging/world/easing.hpp"
#include "staging/world/shapes.hpp"
#include "tasks/job/job_file.hpp"
#include "tasks/options/look_options.hpp"

namespace meshkiln {
namespace {

Json typed(const char* type) { return {{"type", type}}; }
Json reference(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Json arrayOf(const Json& item) { return {{"type", "array"}, {"items", item}}; }
Json anyOf(const std::vector<Json>& choices) { return {{"anyOf", choices}}; }

Json objectWith(const Json& properties, const std::vector<std::string>& required = {}) {
  Json object = {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
  if (!required.empty()) object["required"] = required;
  return object;
}

Json spreadOf(const Json& value) {
  return anyOf({value, objectWith({{"min", value}, {"max", value}}, {"min", "max"})});
}

Json worldDefinitions() {
  const Json number = typed("number"), whole = {{"type", "integer"}, {"minimum", 0}}, text = typed("string"),
             flag = typed("boolean");
  const Json point = reference("point"), scalar = reference("scalar"), vector = reference("vector"),
             spin = reference("spin");
  const Json nameOrIndex = anyOf({text, whole});
  std::optional<int> mode;
  render::Culling culling{};
  const Json actor = {
      {"model", text},
      {"shape", {{"enum", kShapeNames}}},
      {"color", text},
      {"variant", text},
      {"shading", {{"enum", shadingOption(mode).choices}}},
      {"cull", {{"enum", cullOption(culling).choices}}},
      {"wireframe", flag},
      {"position", vector},
      {"velocity", vector},
      {"acceleration", vector},
      {"rotation", spin},
      {"scale", anyOf({scalar, vector})},
      {"birth", scalar},
      {"lifetime", scalar},
      {"grow", reference("ramp")},
      {"shrink", reference("ramp")},
      {"clip",
       anyOf({nameOrIndex,
              objectWith({{"name", nameOrIndex}, {"speed", scalar}, {"offset", scalar}, {"loop", flag}}, {"name"})})},
      {"nodes", {{"type", "object"}, {"additionalProperties", objectWith({{"hide", flag}, {"spin", spin}})}}},
      {"count", whole},
      {"grid", objectWith({{"columns", whole}, {"spacing", number}}, {"spacing"})}};
  const Json emitter = objectWith(
      {{"interval", number}, {"start", number}, {"count", whole}, {"seed", whole}, {"actor", reference("actor")}},
      {"interval", "actor"});
  const Json cameraKey = objectWith(
      {{"time", number}, {"eye", point}, {"look-at", point}, {"fov", number}, {"easing", reference("easing")}});
  return {{"point", {{"type", "array"}, {"items", number}, {"minItems", 3}, {"maxItems", 3}}},
          {"scalar", spreadOf(number)},
          {"vector", spreadOf(point)},
          {"easing", {{"enum", easingNames()}}},
          {"ramp", objectWith({{"duration", number}, {"easing", reference("easing")}}, {"duration"})},
          {"spin", objectWith({{"axis", vector}, {"angle", scalar}, {"velocity", scalar}, {"acceleration", scalar}})},
          {"actor", objectWith(actor)},
          {"world", objectWith({{"name", text},
                                {"duration", number},
                                {"seed", whole},
                                {"actors", arrayOf(reference("actor"))},
                                {"emitters", arrayOf(emitter)},
                                {"camera", arrayOf(cameraKey)}},
                               {"duration"})}};
}

Json schemaOf(const Option& option) {
  if (option.kind == ValueKind::Object) return reference(option.name);
  Json schema = {{"description", option.help}};
  if (!option.choices.empty()) {
    Json& values = schema["enum"] = option.choices;
    for (const std::string& choice : option.choices) {
      if (choice == "on" || choice == "off") values.push_back(choice == "on");
      if (choice.find_first_not_of("0123456789") == std::string::npos) values.push_back(std::stoi(choice));
    }
    values.push_back(nullptr);
    return schema;
  }
  constexpr const char* kTypes[] = {"boolean", "integer", "number", "string", "string"};  // By ValueKind.
  Json& types = schema["type"] = Json::array({kTypes[static_cast<size_t>(option.kind)], "null"});
  if (option.kind == ValueKind::Text) types.push_back("number");
  if (option.kind == ValueKind::Text || option.repeatable) types.push_back("array");
  return schema;
}

}  // namespace

std::string jobSchema(std::span<const TaskKind> kinds) {
  Json definitions = worldDefinitions(), defaults, commands, tasksByCommand;
  for (const TaskKind& kind : kinds) {
    Json properties = {{"command", {{"const", kind.name}}}};
    for (const Option& option : kind.options) {
      properties[option.name] = schemaOf(option);
      defaults[option.name] = true;  // Its type is that of each command that has it.
    }
    definitions[kind.name] = objectWith(properties);
    defaults[kind.name] = reference(kind.name);
    commands.push_back(kind.name);
    tasksByCommand.push_back(
        {{"if", {{"properties", {{"command", {{"const", kind.name}}}}}}}, {"then", reference(kind.name)}});
  }
  const Json task = {{"type", "object"},
                     {"required", {"command"}},
                     {"properties", {{"command", {{"enum", commands}}}}},
                     {"allOf", tasksByCommand}};
  Json schema = objectWith({{"$schema", typed("string")},
                            {"version", {{"const", kJobVersion}}},
                            {"defaults", objectWith(defaults)},
                            {"tasks", arrayOf(task)}},
                           {"tasks"});
  schema.update({{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "meshkiln job"},
                 {"definitions", definitions}});
  return schema.dump(1) + '\n';
}

}  // namespace meshkiln
