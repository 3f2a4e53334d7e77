// XML as a stream of tags, so that a file of millions of them is never held whole.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string_view>

namespace meshkiln {

/// Names are without their namespace prefixes.
class XmlTag {
 public:
  XmlTag(std::string_view tagName, const char** attributes) : name(tagName), attributes_(attributes) {}

  /// Null if the tag has no such attribute.
  const char* find(std::string_view attribute) const;
  std::string_view operator[](std::string_view attribute) const;

  const std::string_view name;

 private:
  const char** attributes_;
};

class XmlReader {
 public:
  /// What `visit` throws passes through feed().
  explicit XmlReader(std::function<void(const XmlTag&)> visit);

  /// Throws a Fault::Asset, with no file name, if the text is malformed.
  void feed(std::string_view piece) { parse(piece, 0); }
  void finish() { parse({}, 1); }

 private:
  void parse(std::string_view piece, int isLast);

  std::function<void(const XmlTag&)> visit_;
  std::shared_ptr<void> parser_;
  std::exception_ptr failure_;
};

}  // namespace meshkiln
