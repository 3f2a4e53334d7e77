#include "base/text/xml_reader.hpp"

#include <expat.h>
#include <fmt/core.h>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

uint64_t lineOfParser(XML_Parser parser) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // Debian 12's expat lacks its successor.
  return XML_GetCurrentLineNumber(parser);
#pragma GCC diagnostic pop
}

std::string_view withoutPrefix(const char* name) {
  const char* start = name;
  for (; *name != '\0'; ++name)
    if (*name == ':') start = name + 1;
  return {start, name};
}

}  // namespace

const char* XmlTag::find(std::string_view attribute) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2)
    if (withoutPrefix(pair[0]) == attribute) return pair[1];
  return nullptr;
}

std::string_view XmlTag::operator[](std::string_view attribute) const {
  const char* value = find(attribute);
  return value == nullptr ? "" : value;
}

XmlReader::XmlReader(std::function<void(const XmlTag&)> visit) : visit_(std::move(visit)) {
  const XML_Parser parser = XML_ParserCreate(nullptr);
  if (parser == nullptr) throw std::bad_alloc();
  parser_.reset(parser, XML_ParserFree);
  XML_SetUserData(parser, this);
  XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** attributes) {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    try {
      reader.visit_(XmlTag(withoutPrefix(name), attributes));
    } catch (...) {  // It must not pass through C code.
      reader.failure_ = std::current_exception();
      XML_StopParser(static_cast<XML_Parser>(reader.parser_.get()), XML_FALSE);
    }
  });
}

void XmlReader::parse(std::string_view piece, int isLast) {
  const auto parser = static_cast<XML_Parser>(parser_.get());
  if (XML_Parse(parser, piece.data(), static_cast<int>(piece.size()), isLast) == XML_STATUS_OK) return;
  if (failure_) std::rethrow_exception(failure_);
  throw Error(Fault::Asset, {.message = fmt::format("the XML is malformed at line {}: {}", lineOfParser(parser),
                                                    XML_ErrorString(XML_GetErrorCode(parser)))});
}

}  // namespace meshkiln
