// Spells values and users' names as C++17 source.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "pipeline/bake/enum_names.hpp"
#include "pipeline/emit/fields.hpp"

namespace meshkiln {

/// `name` with an underscore for each character that an identifier cannot hold, and before a leading digit.
std::string toIdentifier(std::string_view name);

/// As toIdentifier(), with an underscore after a keyword or a name that the standard library has taken.
std::string toNamespace(std::string_view name);

/// Whether `text` can open a namespace as it is, such as `game::assets`.
bool isNamespace(std::string_view text);

/// In printable ASCII on one line, so it is safe in a comment too.
std::string stringLiteral(std::string_view bytes);

/// Lines of a comment that say where a header came from, and whose the model is.
std::string originComment(std::string_view sourceName, std::string_view credit, std::string_view purpose);

/// The shortest literal that gives back the same bits.
std::string floatLiteral(float value);

/// A literal, or a braced list for a record or an array.
template <class Value>
std::string cppValue(const Value& value) {
  if constexpr (std::is_same_v<Value, float>) {
    return floatLiteral(value);
  } else if constexpr (std::is_same_v<Value, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_integral_v<Value>) {
    return std::to_string(value);
  } else if constexpr (std::is_enum_v<Value>) {
    const Enumerator enumerator = enumeratorOf(value);
    return std::string("g3::").append(enumerator.type).append("::").append(enumerator.name);
  } else {
    std::string list = "{";
    const auto add = [&list](const auto& member) { list.append(list.size() > 1 ? ", " : "").append(cppValue(member)); };
    if constexpr (std::is_array_v<Value>) {
      for (const auto& element : value) add(element);
    } else {
      std::apply([&](const auto&... members) { (add(members), ...); }, fieldsOf(value));
    }
    return list + '}';
  }
}

/// Appends ` = {...};` with `item(i)` for each i below `count`, and `perLine` of them on a line.
template <class Item>
void appendList(std::string& text, size_t count, size_t perLine, Item item) {
  text += " = {";
  for (size_t i = 0; i < count; ++i) text.append(i % perLine == 0 ? "\n  " : " ").append(item(i)) += ',';
  text += "\n};\n";
}

/// Appends ` = "...";`, which compiles about 25 times as fast as a list of numbers. The array gains a closing NUL.
void appendBytes(std::string& text, std::span<const uint8_t> bytes);

}  // namespace meshkiln
