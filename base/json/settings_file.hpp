// JSON files that users write, such as profiles. Every fault is a Fault::Call that names the file and the place.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "base/json/item.hpp"

namespace meshkiln {

class SettingsFile {
 public:
  /// Refuses anything but an object whose "version", if it has one, is at most `newestVersion`.
  SettingsFile(std::string name, std::string_view text, int newestVersion);
  static SettingsFile load(const std::filesystem::path& path, int newestVersion);

  const std::string& name() const { return name_; }
  Item root() const { return Item(*json_); }

  [[noreturn]] void fail(const Item& place, std::string message, std::string remedy = {}) const;

  /// Refuses anything but an object with no other keys than these, and suggests the one that was meant.
  void expectKeys(const Item& object, std::span<const std::string_view> keys) const;

  // Each refuses a value of another type. A missing array or object is empty.
  std::vector<Item> array(const Item& item) const;
  std::vector<std::string> keys(const Item& item) const;
  std::string text(const Item& item) const;
  std::string pathText(const Item& item) const;  ///< A path or a pattern for paths, as it is written.
  bool flag(const Item& item) const;
  size_t choice(const Item& item, std::span<const std::string_view> choices) const;

 private:
  std::string name_;
  std::shared_ptr<const Json> json_;
};

}  // namespace meshkiln
