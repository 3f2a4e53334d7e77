// glTF's JSON structure as data.
#pragma once

#include <cfloat>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace meshkiln::gltf {

enum class Shape : uint8_t {
  Flag,
  Whole,
  Number,
  Text,
  Reference,
  Object,
  Numbers,
  Texts,
  References,
  Objects,
  Collection,     ///< One of the root's arrays of objects.
  Attributes,     ///< Names of accessors.
  AttributeSets,  ///< An array of those.
  Custom,         ///< Its rules depend on its neighbours, and code checks them.
};

/// A member of an object.
struct Property {
  std::string_view key;
  Shape shape;
  /// The kind of an object, or the pointer of the array that a reference indexes. Without a leading slash, that array
  /// belongs to the enclosing animation.
  std::string_view target;
  bool isRequired = false;
  double low = -FLT_MAX;
  double high = FLT_MAX;
  bool excludesLow = false;
  size_t length = 0;            ///< Of an array; 0 allows any.
  std::string_view choices;     ///< Separated by spaces.
  std::string_view dependency;  ///< A member without which this one is not allowed.

  Property required() const { return with(&Property::isRequired, true); }
  Property atLeast(double value) const { return with(&Property::low, value); }
  Property above(double value) const { return atLeast(value).with(&Property::excludesLow, true); }
  Property within(double from, double to) const { return atLeast(from).with(&Property::high, to); }
  Property oneOf(std::string_view values) const { return with(&Property::choices, values); }
  Property needs(std::string_view other) const { return with(&Property::dependency, other); }

 private:
  template <class Value>
  Property with(Value Property::*field, Value value) const {
    Property changed = *this;
    changed.*field = value;
    return changed;
  }
};

/// Every object may also have `extensions` and `extras`.
struct ObjectKind {
  std::string_view name;
  std::vector<Property> properties;
};

enum class ExtensionTrait : uint8_t {
  None,
  StandsAlone,  ///< It should be its object's only extension.
};

/// An extension's object in one kind of object. An extension with no objects has an empty host.
struct ExtensionKind {
  std::string_view name;
  std::string_view host;
  std::vector<Property> properties;
  ExtensionTrait trait = ExtensionTrait::None;
};

const ObjectKind& objectKind(std::string_view name);
std::span<const ExtensionKind> extensionKinds();

/// Its first entry in extensionKinds(), or null.
const ExtensionKind* findExtension(std::string_view name);

}  // namespace meshkiln::gltf
