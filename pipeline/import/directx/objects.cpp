#include "pipeline/import/directx/objects.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "base/text/scanner.hpp"
#include "pipeline/import/common/cursor.hpp"
#include "pipeline/import/common/text_file.hpp"

namespace meshkiln::directx {
namespace {

constexpr size_t kHeaderBytes = 16;

/// Builds the tree from the tokens of either encoding.
class TreeBuilder {
 public:
  explicit TreeBuilder(ImportContext& context) : context_(context), open_(1) {}

  void word(std::string_view text) { words_.emplace_back(text); }
  void text(std::string_view value) { open_.back().texts.emplace_back(value); }
  void number(double value) { open_.back().numbers.push_back(value); }
  /// Whether a number that comes now is an object's name, or a part of it.
  bool expectsName() const { return !words_.empty() || (open_.size() > 1 && open_.back().type.empty()); }
  void separator() { words_.clear(); }

  void open() {
    context_.checkLimit(&InputLimits::jsonDepth, open_.size(), "");
    context_.reserveDecoded(sizeof(Object), "");
    const std::string type = words_.empty() ? "" : lowerCase(words_[0]);
    open_.push_back({type, takeName(1)});
  }

  void close() {
    if (open_.size() == 1) return separator();  // Some exporters end a file with a brace too many.
    Object object = std::move(open_.back());
    open_.pop_back();
    if (object.type.empty()) object.name = words_.empty() && !object.texts.empty() ? object.texts[0] : takeName(0);
    words_.clear();
    if (object.type != "template") open_.back().children.push_back(std::move(object));
  }

  Object finish() {
    if (open_.size() > 1)
      context_.refuse(Code::MODEL_INVALID, "", "an object is not closed, so the file may be cut short");
    return std::move(open_[0]);
  }

 private:
  std::string takeName(size_t firstWord) {
    std::string name;
    for (size_t i = firstWord; i < words_.size(); ++i) name += (i > firstWord ? " " : "") + words_[i];
    words_.clear();
    return name;
  }

  ImportContext& context_;
  std::vector<Object> open_;
  std::vector<std::string> words_;
};

/// Under some locales exporters write "0,500000;". Such a file has commas before six digits, and no decimal points.
bool hasDecimalCommas(std::string_view text) {
  const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
  for (size_t at = text.find('.'); at != std::string_view::npos && at + 4 < text.size(); at = text.find('.', at + 1))
    if (std::ranges::all_of(text.substr(at + 1, 4), isDigit)) return false;
  return text.find(",0000") != std::string_view::npos;
}

void readNumber(Scanner& text, bool takesCommas, double& value) {
  constexpr size_t kLeastDecimals = 6;
  const std::string_view rest = text.rest();
  text.takesDecimalCommas = false;
  if (const size_t comma = rest.find_first_not_of("+-0123456789");
      takesCommas && comma < rest.size() && rest[comma] == ',')
    text.takesDecimalCommas = rest.find_first_not_of("0123456789", comma + 1) > comma + kLeastDecimals;
  if (!text.number(value)) text.skip(1);
}

Object readText(std::string_view source, ImportContext& context) {
  TreeBuilder tree(context);
  const bool takesCommas = hasDecimalCommas(source);
  Scanner text(source);
  const auto takeUntil = [&](const char* ends) {
    const std::string_view taken = text.rest().substr(0, text.rest().find_first_of(ends));
    text.skip(taken.size());
    return taken;
  };
  for (text.skipSpace(); !text.atEnd(); text.skipSpace()) {
    const char first = text.peek();
    if (first == '#' || text.rest().starts_with("//")) {
      text.nextLine();
    } else if (text.accept(',') || text.accept(';')) {
      tree.separator();
    } else if (text.accept('{')) {
      tree.open();
    } else if (text.accept('}')) {
      tree.close();
    } else if (text.accept('"') || text.accept('<')) {
      const std::string_view inside = takeUntil(first == '"' ? "\"\n" : ">\n");
      if (first == '"') tree.text(inside);
      text.accept(first == '"' ? '"' : '>');
    } else if (!tree.expectsName() &&
               ((first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.')) {
      double value = 0;
      readNumber(text, takesCommas, value);
      tree.number(value);
    } else if (const std::string_view word = takeUntil(" \t\r\n{},;\"<");
               isKeyword(word, "nan") || isKeyword(word, "inf")) {
      tree.number(NAN);
    } else {
      tree.word(word);
    }
  }
  return tree.finish();
}

Object readBinary(Bytes source, bool hasDoubles, ImportContext& context) {
  enum class Token : uint16_t {
    Name = 1,
    String,
    Integer,
    Guid = 5,
    Integers,
    Reals,
    Open = 10,
    Close,
    Comma = 19,
    Semicolon,
    Template = 31
  };
  TreeBuilder tree(context);
  Cursor in(source, context);
  in.enter("objects");
  while (!in.atEnd()) {
    switch (in.read<Token>()) {
      case Token::Name:
        tree.word(in.field(in.count(1)));
        break;
      case Token::String:
        tree.text(in.field(in.count(1)));
        break;
      case Token::Integer:
        tree.number(in.read<uint32_t>());
        break;
      case Token::Guid:
        in.take(16);
        break;
      case Token::Integers:
        for (size_t count = in.count(4, sizeof(double)); count > 0; --count) tree.number(in.read<uint32_t>());
        break;
      case Token::Reals:
        for (size_t count = in.count(4, sizeof(double)); count > 0; --count)
          tree.number(hasDoubles ? in.read<double>() : in.read<float>());
        break;
      case Token::Open:
        tree.open();
        break;
      case Token::Close:
        tree.close();
        break;
      case Token::Comma:
      case Token::Semicolon:
        tree.separator();
        break;
      case Token::Template:
        tree.word("template");
        break;
      default:
        break;  // The other tokens are only in templates, and carry nothing.
    }
  }
  return tree.finish();
}

/// MSZIP: blocks of Deflate, each of which may refer to the one before.
std::vector<uint8_t> unpack(Bytes packed, ImportContext& context) {
  constexpr size_t kWindow = 32768;
  Cursor in(packed, context);
  in.enter("blocks");
  in.take(4);
  std::vector<uint8_t> bytes;
  while (!in.atEnd()) {
    const uint16_t size = in.read<uint16_t>();
    const Bytes block = in.take(in.read<uint16_t>());
    if (!asText(block).starts_with("CK")) in.refuse("has a block that is not MSZIP's");
    context.reserveDecoded(size, "");
    const size_t start = bytes.size(), history = std::min(start, kWindow);
    bytes.resize(start + size);
    z_stream stream{.next_in = const_cast<uint8_t*>(block.data()) + 2,
                    .avail_in = static_cast<uInt>(block.size() - 2),
                    .next_out = bytes.data() + start,
                    .avail_out = size};
    inflateInit2(&stream, -MAX_WBITS);
    if (history > 0) inflateSetDictionary(&stream, &bytes[start - history], static_cast<uInt>(history));
    const int status = inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    if ((status != Z_OK && status != Z_STREAM_END) || stream.avail_out != 0) in.refuse("has a damaged block");
  }
  return bytes;
}

}  // namespace

Object readObjects(Bytes file, ImportContext& context) {
  const TextFile decoded(file);
  const std::string_view text = decoded.text();
  if (text.size() < kHeaderBytes || !text.starts_with("xof "))
    context.refuse(Code::MODEL_INVALID, "", "the file does not start with \"xof\"");
  const std::string_view encoding = text.substr(8, 4);
  Bytes body = asBytes(text.substr(kHeaderBytes));
  std::vector<uint8_t> unpacked;
  if (encoding.ends_with("zip")) body = unpacked = unpack(body, context);
  if (encoding.starts_with('b')) return readBinary(body, text.substr(12, 4) == "0064", context);
  return readText(asText(body), context);
}

void Numbers::refuse() const {
  context_.refuse(Code::MODEL_INVALID, "", fmt::format("a {} has fewer numbers than it counts", toUtf8(object_.type)));
}

double Numbers::exact() {
  if (left() == 0) refuse();
  return object_.numbers[at_++];
}

uint32_t Numbers::index() {
  const double value = exact();
  return value >= 0 && value < UINT32_MAX ? static_cast<uint32_t>(value) : UINT32_MAX;
}

size_t Numbers::count(size_t leastNumbers) {
  const size_t value = index();
  context_.checkLimit(&InputLimits::elements, value, "");
  if (value * leastNumbers > left()) refuse();
  return value;
}

vec3f Numbers::vector() { return {real(), real(), 0 - real()}; }

mat4f Numbers::matrix() {
  mat4f stored{};
  for (size_t i = 0; i < 16; ++i) stored.m[i] = (i / 4 == 2) != (i % 4 == 2) ? 0 - real() : real();
  return mat4f::fromColumns(stored.column(0), stored.column(1), stored.column(2), stored.column(3));
}

}  // namespace meshkiln::directx
