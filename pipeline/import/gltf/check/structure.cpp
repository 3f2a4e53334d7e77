// Walks the JSON with the schema's tables.
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "pipeline/import/gltf/check/checks.hpp"
#include "pipeline/import/gltf/check/header.hpp"
#include "pipeline/import/gltf/check/schema.hpp"

namespace meshkiln::gltf {
namespace {

/// JSON has one kind of number, so 2.0 is a whole number too. It becomes 2.
bool makeWhole(Json& value) {
  if (!value.is_number()) return false;
  const auto number = value.get<double>();
  if (number != std::floor(number) || std::fabs(number) > 0x1p62) return false;
  if (value.is_number_float()) value = static_cast<int64_t>(number);
  return true;
}

std::string shown(const Json& value) {
  return value.is_structured() ? fmt::format("an {}", value.type_name()) : fmt::format("{:.80}", value.dump());
}

class StructureChecker {
 public:
  explicit StructureChecker(Asset& asset) : asset_(asset), root_(*asset.json) {}

  void run() {
    const std::vector<Property>& properties = objectKind("root").properties;
    // The lists of extensions and the version decide how, and whether, the rest is read.
    const std::span<const Property> header(properties.data(), 3), body(properties.begin() + 3, properties.end());
    checkProperties(root_, "", header.first(2));
    checkExtensionLists(asset_);

    checkProperties(root_, "", header.last(1));
    checkVersion(asset_);
    checkOtherMembers(root_, "", "root", properties);
    checkProperties(root_, "", body);
    if (asset_.context.purpose.allFindings) reportUnused();
  }

 private:
  Finding& report(Code code, const std::string& pointer, std::string message) {
    return asset_.context.findings.add(code, pointer, std::move(message));
  }

  bool expectType(bool matches, const Json& value, const std::string& pointer, const char* expected,
                  Code code = Code::TYPE_MISMATCH) {
    if (matches) return true;
    Finding& finding = report(code, pointer, fmt::format("{} is not {}", shown(value), expected));
    const bool isHarmless = pointer.ends_with("/name") || pointer.starts_with("/asset/");
    if (finding.count == 1 && isHarmless) finding.handling = Handling::Warn;
    return false;
  }

  bool expectFilled(const Json& value, const std::string& pointer) {
    if (value.empty()) report(Code::EMPTY_ENTITY, pointer, fmt::format("the {} is empty", value.type_name()));
    return !value.empty();
  }

  bool checkChoice(const Json& value, const std::string& pointer, const Property& rule) {
    if (rule.choices.empty()) return true;
    const std::string text = value.is_string() ? value.get<std::string>() : std::to_string(value.get<int64_t>());
    const bool isListed = text.find(' ') == std::string::npos &&
                          fmt::format(" {} ", rule.choices).find(' ' + text + ' ') != std::string::npos;
    if (!isListed)
      report(Code::VALUE_NOT_IN_LIST, pointer, fmt::format("{} is none of {}", shown(value), rule.choices));
    return isListed;
  }

  /// A factor a little out of range is clamped. A count or offset cannot be guessed.
  bool checkRange(Json& value, const std::string& pointer, const Property& rule) {
    const auto number = value.get<double>();
    if (number <= rule.high && (rule.excludesLow ? number > rule.low : number >= rule.low)) return true;
    const double bound = number > rule.high ? rule.high : rule.low;
    const char* side = number > rule.high ? "at most" : rule.excludesLow ? "more than" : "at least";
    Finding& finding = report(Code::VALUE_NOT_IN_RANGE, pointer,
                              fmt::format("{} is out of range; it must be {} {:g}", number, side, bound))
                           .compare(number, bound);
    if (rule.shape == Shape::Whole || std::fabs(bound) == FLT_MAX) {
      const bool meansDefault = (number == 0 && rule.key == "byteStride") || (number < 0 && rule.key == "texCoord");
      if (!meansDefault) finding.handling = Handling::Refuse;
      return false;
    }
    value = bound;
    return rule.isRequired || !rule.excludesLow;
  }

  const Json& targetArray(std::string_view target) const {
    if (!target.starts_with('/')) return Item(*animation_)[target].json();
    if (target.rfind('/') == 0) return Item(root_)[target.substr(1)].json();
    const size_t nameStart = target.find('/', 1) + 1, nameEnd = target.rfind('/');
    return Item(root_).extension(target.substr(nameStart, nameEnd - nameStart))[target.substr(nameEnd + 1)].json();
  }

  bool resolve(const Json& value, const std::string& pointer, const Property& rule) {
    if (rule.target.empty()) return true;
    const Json& array = targetArray(rule.target);
    const auto index = value.get<uint64_t>();
    if (array.is_array() && index < array.size() && array[index].is_object()) {
      referenced_.insert(&array[index]);
      return true;
    }
    const std::string_view holder = rule.target.substr(0, rule.target.rfind('/'));
    if (holder.starts_with("/extensions/") && !Item(root_).extension(holder.substr(holder.rfind('/') + 1)))
      report(Code::UNSATISFIED_DEPENDENCY, pointer.substr(0, pointer.rfind('/' + std::string(rule.key))),
             fmt::format("this needs {}", holder))
          .handling = Handling::Refuse;
    else
      report(
          Code::UNRESOLVED_REFERENCE, pointer,
          fmt::format("{} names nothing in {}, which has {}", index, rule.target, array.is_array() ? array.size() : 0));
    return false;
  }

  bool checkIndex(Json& value, const std::string& pointer, const Property& rule) {
    return expectType(makeWhole(value) && value.get<int64_t>() >= 0, value, pointer, "an index", Code::INVALID_INDEX) &&
           resolve(value, pointer, rule);
  }

  bool checkNumbers(Json& array, const std::string& pointer, const Property& rule) {
    if (rule.length > 0 && array.size() != rule.length) {
      report(Code::ARRAY_LENGTH_NOT_IN_LIST, pointer,
             fmt::format("there are {} numbers, not {}", array.size(), rule.length));
      return false;
    }
    bool sound = expectFilled(array, pointer);
    for (size_t i = 0; i < array.size(); ++i) {
      if (!expectType(array[i].is_number(), array[i], pointer, "a number", Code::ARRAY_TYPE_MISMATCH))
        sound = false;
      else if (const auto number = array[i].get<double>(); number < rule.low || number > rule.high)
        sound &= checkRange(array[i], fmt::format("{}/{}", pointer, i), rule);
    }
    return sound;
  }

  bool checkAttributes(Json& object, const std::string& pointer, const Property& rule) {
    for (auto member = object.begin(); member != object.end(); ++member)
      if (!checkIndex(*member, pointerTo(pointer, member.key()), rule)) *member = nullptr;
    return expectFilled(object, pointer);
  }

  bool checkElement(Json& value, const std::string& array, size_t index, const Property& rule) {
    const std::string pointer = fmt::format("{}/{}", array, index);
    if (rule.shape == Shape::References) return checkIndex(value, pointer, rule);
    if (rule.shape == Shape::Texts)
      return expectType(value.is_string(), value, pointer, "a string", Code::ARRAY_TYPE_MISMATCH);
    const bool isObject = rule.shape == Shape::Collection
                              ? expectType(value.is_object(), value, pointer, "an object")
                              : expectType(value.is_object(), value, array, "an object", Code::ARRAY_TYPE_MISMATCH);
    if (!isObject) return false;
    if (rule.shape == Shape::AttributeSets) return checkAttributes(value, pointer, rule);
    if (rule.target == "animation") animation_ = &value;
    checkObject(value, pointer, rule.target, objectKind(rule.target).properties);
    return true;
  }

  bool checkList(Json& array, const std::string& pointer, const Property& rule) {
    std::unordered_set<std::string> seen;
    for (size_t i = 0; i < array.size(); ++i) {
      Json& value = array[i];
      const bool isSound = checkElement(value, pointer, i, rule);
      if ((value.is_number_integer() || value.is_string()) && !seen.insert(value.dump()).second)
        report(Code::DUPLICATE_ELEMENTS, fmt::format("{}/{}", pointer, i), shown(value) + " is listed twice");
      if (!isSound) value = nullptr;
    }
    return expectFilled(array, pointer);
  }

  /// Whether the value can be used.
  bool checkValue(Json& value, const std::string& pointer, const Property& rule) {
    switch (rule.shape) {
      case Shape::Custom:
        return true;
      case Shape::Flag:
        return expectType(value.is_boolean(), value, pointer, "true or false");
      case Shape::Whole:
        return expectType(makeWhole(value), value, pointer, "a whole number") &&
               (rule.choices.empty() ? checkRange(value, pointer, rule) : checkChoice(value, pointer, rule));
      case Shape::Number:
        return expectType(value.is_number(), value, pointer, "a number") && checkRange(value, pointer, rule);
      case Shape::Text:
        return expectType(value.is_string(), value, pointer, "a string") && checkChoice(value, pointer, rule);
      case Shape::Reference:
        return expectType(makeWhole(value), value, pointer, "an index") && checkIndex(value, pointer, rule);
      case Shape::Object:
        if (!expectType(value.is_object(), value, pointer, "an object")) return false;
        checkObject(value, pointer, rule.target, objectKind(rule.target).properties);
        return true;
      case Shape::Attributes:
        return expectType(value.is_object(), value, pointer, "an object") && checkAttributes(value, pointer, rule);
      case Shape::Numbers:
        return expectType(value.is_array(), value, pointer, "an array") && checkNumbers(value, pointer, rule);
      default:
        return expectType(value.is_array(), value, pointer, "an array") && checkList(value, pointer, rule);
    }
  }

  void checkProperties(Json& object, const std::string& pointer, std::span<const Property> properties) {
    for (const Property& rule : properties) {
      const auto member = object.find(rule.key);
      if (rule.isRequired && (member == object.end() || member->is_null()))
        report(Code::UNDEFINED_PROPERTY, pointer.empty() ? "/" : pointer, fmt::format("\"{}\" is missing", rule.key));
      if (member == object.end()) continue;
      const std::string place = pointerTo(pointer, rule.key);
      if (!rule.dependency.empty() && !object.contains(rule.dependency))
        report(Code::UNSATISFIED_DEPENDENCY, place, fmt::format("this needs \"{}\" beside it", rule.dependency));
      if (member->is_null())  // Some exporters write null for "none".
        report(Code::TYPE_MISMATCH, place, "null is not a value here").handling = Handling::Warn;
      else if (!checkValue(*member, place, rule))
        *member = nullptr;
    }
  }

  /// Whether the value can be used.
  bool checkExtension(Json& value, const std::string& pointer, const std::string& name, std::string_view host,
                      size_t siblings) {
    if (!asset_.uses(name)) report(Code::UNDECLARED_EXTENSION, pointer, "it is not listed in extensionsUsed");
    if (!expectType(value.is_object(), value, pointer, "an object")) return false;
    if (findExtension(name) == nullptr) return true;
    // A report stops at the missing declaration. To draw the model, the object is checked and used.
    if (!asset_.uses(name) && asset_.context.purpose.allFindings) return false;
    for (const ExtensionKind& kind : extensionKinds()) {
      if (kind.name != name || kind.host != host) continue;
      if (kind.trait == ExtensionTrait::StandsAlone && siblings > 0)
        report(Code::MULTIPLE_EXTENSIONS, pointer, "it may not combine with the object's other extensions");
      checkObject(value, pointer, name, kind.properties);
      return true;
    }
    if (asset_.uses(name)) report(Code::UNEXPECTED_EXTENSION_OBJECT, pointer, "it does not apply to this object");
    return false;
  }

  void checkOtherMembers(Json& object, const std::string& pointer, std::string_view kind,
                         std::span<const Property> properties) {
    for (auto member = object.begin(); member != object.end(); ++member) {
      if (std::ranges::find(properties, member.key(), &Property::key) != properties.end()) continue;
      const std::string place = pointerTo(pointer, member.key());
      if (member.key() == "extras") {
        if (!member->is_object() && !member->is_null())
          report(Code::NON_OBJECT_EXTRAS, place, "extras is not an object");
      } else if (member.key() != "extensions") {
        report(Code::UNEXPECTED_PROPERTY, place, "glTF has no such property");
        *member = nullptr;
      } else if (expectType(member->is_object(), *member, place, "an object")) {
        for (auto entry = member->begin(); entry != member->end(); ++entry)
          if (!checkExtension(*entry, pointerTo(place, entry.key()), entry.key(), kind, member->size() - 1))
            *entry = nullptr;
      }
    }
  }

  void checkObject(Json& object, const std::string& pointer, std::string_view kind,
                   std::span<const Property> properties) {
    checkProperties(object, pointer, properties);
    checkOtherMembers(object, pointer, kind, properties);
  }

  void reportUnused() {
    const Item root(root_);
    std::vector<Item> arrays = {root.extension("KHR_lights_punctual")["lights"],
                                root.extension("KHR_materials_variants")["variants"]};
    for (const char* key : {"accessors", "buffers", "bufferViews", "cameras", "images", "materials", "meshes", "nodes",
                            "samplers", "skins", "textures"})
      arrays.push_back(root[key]);
    for (const Item& animation : root["animations"].items()) arrays.push_back(animation["samplers"]);
    for (const Item& array : arrays)
      for (const Item& item : array.items())
        if (item && !referenced_.contains(&item.json()))
          report(Code::UNUSED_OBJECT, item.pointer(), "nothing refers to it");
  }

  Asset& asset_;
  Json& root_;
  const Json* animation_ = nullptr;

  std::unordered_set<const Json*> referenced_;
};

}  // namespace

void checkStructure(Asset& asset) { StructureChecker(asset).run(); }

}  // namespace meshkiln::gltf
