// A .x file as a tree. Separators mean nothing here, since exporters place them as they please.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln::directx {

struct Object {
  std::string type;  ///< In lower case. Empty for a reference to the object called `name`.
  std::string name;
  std::vector<double> numbers;
  std::vector<std::string> texts;  ///< In the file's own encoding.
  std::vector<Object> children;
};

/// The root's children are the file's objects, without its templates.
Object readObjects(Bytes file, ImportContext& context);

/// Takes an object's numbers in order, and refuses the file where they run out.
class Numbers {
 public:
  Numbers(const Object& object, ImportContext& context) : object_(object), context_(context) {}

  size_t left() const { return object_.numbers.size() - at_; }
  double exact();
  float real() { return static_cast<float>(exact()); }
  /// UINT32_MAX for one that is below 0.
  uint32_t index();
  /// Of items that take `leastNumbers` each.
  size_t count(size_t leastNumbers);
  /// Vectors and matrices come right-handed, with Z negated.
  vec3f vector();
  mat4f matrix();

 private:
  [[noreturn]] void refuse() const;

  const Object& object_;
  ImportContext& context_;
  size_t at_ = 0;
};

}  // namespace meshkiln::directx
