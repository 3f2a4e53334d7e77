#include "base/json/item.hpp"

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>

namespace meshkiln {
namespace {

const Json& nullJson() {
  static const Json kNull;
  return kNull;
}

}  // namespace

std::string pointerTo(std::string_view pointer, std::string_view key) {
  const bool isPlain = std::ranges::none_of(key, [](char letter) { return letter == '~' || letter == '/'; });
  std::string joined(pointer.size() + 1 + (isPlain ? key.size() : 0), '/');
  std::ranges::copy(pointer, joined.begin());
  if (isPlain) {
    std::ranges::copy(key, joined.end() - static_cast<ptrdiff_t>(key.size()));
    return joined;
  }
  for (const char letter : key) {
    if (letter == '~' || letter == '/')
      joined += letter == '~' ? "~0" : "~1";
    else
      joined += letter;
  }
  return joined;
}

Item::operator bool() const { return !value_->is_null(); }

bool Item::has(std::string_view key) const { return value_->contains(key); }

Item Item::operator[](std::string_view key) const {
  const auto found = value_->find(key);
  return Item(found == value_->end() ? nullJson() : *found, pointerTo(pointer_, key));
}

Item Item::at(int64_t index) const {
  const bool exists = value_->is_array() && index >= 0 && static_cast<size_t>(index) < value_->size();
  return Item(exists ? (*value_)[static_cast<size_t>(index)] : nullJson(), pointerTo(pointer_, std::to_string(index)));
}

size_t Item::size() const { return value_->is_structured() ? value_->size() : 0; }

std::vector<Item> Item::items() const {
  std::vector<Item> all;
  if (!value_->is_array()) return all;
  all.reserve(size());
  for (size_t i = 0; i < size(); ++i) all.push_back(at(static_cast<int64_t>(i)));
  return all;
}

std::vector<std::string> Item::keys() const {
  std::vector<std::string> all;
  if (value_->is_object())
    for (auto member = value_->begin(); member != value_->end(); ++member) all.push_back(member.key());
  return all;
}

int Item::index() const {
  const uint64_t value = whole(UINT64_MAX);
  return value <= INT_MAX ? static_cast<int>(value) : -1;
}

uint64_t Item::whole(uint64_t fallback) const {
  return value_->is_number_integer() && value_->get<int64_t>() >= 0 ? value_->get<uint64_t>() : fallback;
}

double Item::number(double fallback) const { return value_->is_number() ? value_->get<double>() : fallback; }

bool Item::flag(bool fallback) const { return value_->is_boolean() ? value_->get<bool>() : fallback; }

std::string_view Item::text(std::string_view fallback) const {
  return value_->is_string() ? std::string_view(value_->get_ref<const std::string&>()) : fallback;
}

}  // namespace meshkiln
