// Reading JSON while knowing where one is.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln {

using Json = nlohmann::json;

/// `pointer` with one more step, escaped as RFC 6901 asks.
std::string pointerTo(std::string_view pointer, std::string_view key);

/// A value and its JSON pointer. A missing value reads as null, and a value of another type as the fallback.
class Item {
 public:
  explicit Item(const Json& value, std::string pointer = {}) : value_(&value), pointer_(std::move(pointer)) {}

  const Json& json() const { return *value_; }
  const std::string& pointer() const { return pointer_; }

  /// False for null.
  explicit operator bool() const;

  /// Whether the object has such a member, even a null one.
  bool has(std::string_view key) const;

  Item operator[](std::string_view key) const;
  Item at(int64_t index) const;
  Item extension(std::string_view name) const { return (*this)["extensions"][name]; }

  size_t size() const;
  std::vector<Item> items() const;
  std::vector<std::string> keys() const;

  /// -1 unless this is a whole number from 0 to INT_MAX.
  int index() const;
  uint64_t whole(uint64_t fallback = 0) const;
  double number(double fallback = 0) const;
  bool flag(bool fallback = false) const;
  std::string_view text(std::string_view fallback = {}) const;

 private:
  const Json* value_;
  std::string pointer_;
};

}  // namespace meshkiln
