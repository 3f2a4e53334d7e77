#include "pipeline/import/ply/header.hpp"

#include <fmt/core.h>

#include "base/text/scanner.hpp"
#include "pipeline/import/common/text_file.hpp"

namespace meshkiln::ply {
namespace {

// In the order of their enums, with each name between spaces.
constexpr std::string_view kTypeNames[] = {" char int8 ", " uchar uint8 ", " short int16 ",   " ushort uint16 ",
                                           " int int32 ", " uint uint32 ", " float float32 ", " double float64 ",
                                           " int64 ",     " uint64 "};
constexpr std::string_view kMeaningNames[] = {" x ",
                                              " y ",
                                              " z ",
                                              " nx normal_x ",
                                              " ny normal_y ",
                                              " nz normal_z ",
                                              " red r diffuse_red ",
                                              " green g diffuse_green ",
                                              " blue b diffuse_blue ",
                                              " alpha a diffuse_alpha ",
                                              " s u texture_u texture_s ",
                                              " t v texture_v texture_t ",
                                              " f_dc_0 ",
                                              " f_dc_1 ",
                                              " f_dc_2 ",
                                              " texnumber ",
                                              " vertex1 ",
                                              " vertex2 ",
                                              " vertex_indices vertex_index ",
                                              " texcoord "};

/// The table's size if no row has the word.
size_t rowOf(std::span<const std::string_view> table, std::string_view word) {
  const std::string spaced = ' ' + lowerCase(word) + ' ';
  return std::ranges::find_if(table,
                              [&](std::string_view names) { return names.find(spaced) != std::string_view::npos; }) -
         table.begin();
}

[[noreturn]] void refuseLine(const Scanner& line, const std::string& message, ImportContext& context) {
  context.findings.add(Code::MODEL_INVALID, "", message).line = line.line();
  throw ImportRefused();
}

Property readProperty(Scanner& line, ImportContext& context) {
  const auto typeOf = [&](std::string_view word) {
    const size_t row = rowOf(kTypeNames, word);
    if (row == std::size(kTypeNames))
      refuseLine(line, fmt::format("\"{}\" is no type of PLY, whose header is plain ASCII", toUtf8(word.substr(0, 40))),
                 context);
    return static_cast<Type>(row);
  };
  Property property{};
  std::string_view word = line.word();
  if (isKeyword(word, "list")) {
    property.countType = typeOf(line.word());
    word = line.word();
  }
  property.type = typeOf(word);
  property.meaning = static_cast<Meaning>(rowOf(kMeaningNames, line.word()));
  if (property.countType.has_value() !=
      (property.meaning == Meaning::Corners || property.meaning == Meaning::CornerUvs))
    property.meaning = Meaning::Other;
  return property;
}

Encoding readEncoding(Scanner& line, ImportContext& context) {
  constexpr std::string_view kNames[] = {" ascii ", " binary_little_endian ", " binary_big_endian "};
  const size_t row = rowOf(kNames, line.word());
  if (row == std::size(kNames)) refuseLine(line, "the format is neither ascii nor binary", context);
  return static_cast<Encoding>(row);
}

void checkCounts(const Header& header, size_t dataBytes, ImportContext& context) {
  double least = 0;
  for (const Element& element : header.elements) {
    context.checkLimit(&InputLimits::elements, element.count, "");
    for (const Property& property : element.properties)
      least += static_cast<double>(element.count) *
               static_cast<double>(
                   header.encoding == Encoding::Text ? 1 : sizeOf(property.countType.value_or(property.type)));
  }
  if (least > static_cast<double>(dataBytes))
    context.refuse(Code::MODEL_INVALID, "", "the file is too short for the elements that its header counts");
}

}  // namespace

Header readHeader(std::string_view file, ImportContext& context) {
  Scanner line(file);
  line.skipSpace();
  if (!isKeyword(line.word(), "ply")) context.refuse(Code::MODEL_INVALID, "", "the file does not start with \"ply\"");
  const bool endsLinesInPairs = line.rest().starts_with("\r\n");
  Header header;
  while (true) {
    line.nextLine();
    if (line.atEnd()) context.refuse(Code::MODEL_INVALID, "", "the PLY header has no end");
    const std::string keyword = lowerCase(line.word());
    if (keyword == "end_header") break;
    if (keyword == "format") {
      header.encoding = readEncoding(line, context);
    } else if (keyword == "element") {
      const std::string name = lowerCase(line.word());
      int64_t count = 0;
      if (!line.integer(count) || count < 0)
        refuseLine(line, "an element has no count, or the header is not plain ASCII", context);
      header.elements.push_back({name, static_cast<size_t>(count)});
    } else if (keyword == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(readProperty(line, context));
    } else if (keyword == "comment" && isKeyword(line.word(), "texturefile")) {
      header.textures.emplace_back(line.restOfLine());
    } else if (keyword.starts_with("element") || keyword.starts_with("property") || keyword.starts_with("format")) {
      refuseLine(line, "a line of the header is out of place, or not plain ASCII", context);
    }
  }
  // Only one line end is taken, since the data may start with the same bytes.
  line.restOfLine();
  if (!line.accept('\r') || endsLinesInPairs || file.find('\n') < file.find('\r')) line.accept('\n');
  header.size = file.size() - line.rest().size();
  checkCounts(header, line.rest().size(), context);
  return header;
}

}  // namespace meshkiln::ply
