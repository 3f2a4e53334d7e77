// The binary syntax.
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include "pipeline/import/fbx/record.hpp"

namespace meshkiln::fbx {
namespace {

constexpr size_t kByteOrderAt = 22;
constexpr int kFirstWideVersion = 7500;
constexpr uint64_t kBestDeflateRatio = 1032;

/// 0 for a type that is no number. Arrays have their elements' letters in lower case.
size_t sizeOfType(char type) {
  constexpr std::string_view kTypes = "bczyifld";
  constexpr size_t kSizes[] = {1, 1, 1, 2, 4, 4, 8, 8};
  const size_t found = kTypes.find(static_cast<char>(type | 32));
  return found == std::string_view::npos ? 0 : kSizes[found];
}

double loadNumber(char type, const uint8_t* from) {
  switch (type | 32) {
    case 'd':
      return loadValue<double>(from);
    case 'f':
      return loadValue<float>(from);
    case 'l':
      return static_cast<double>(loadValue<int64_t>(from));
    case 'i':
      return loadValue<int32_t>(from);
    case 'y':
      return loadValue<int16_t>(from);
    default:
      return *from;
  }
}

class BinaryParser {
 public:
  BinaryParser(Bytes bytes, ImportContext& context) : bytes_(bytes), context_(context) {}

  File parse() {
    const Bytes magic = take(kByteOrderAt + 1);
    if (magic[kByteOrderAt - 2] != 0) fail("the binary file has been damaged by being saved as text");
    if (magic[kByteOrderAt] != 0) fail("big-endian FBX files are not read");
    File file{.version = toIndex(read<uint32_t>()), .isBinary = true};
    isWide_ = file.version >= kFirstWideVersion;
    while (readRecord(file.root, 0)) {
    }
    return file;
  }

 private:
  [[noreturn]] void fail(std::string message) {
    context_.findings.add(Code::MODEL_INVALID, "", std::move(message)).offset = at_;
    throw ImportRefused();
  }

  Bytes take(uint64_t size) {
    if (size > bytes_.size() - at_) fail("the file is cut short");
    at_ += size;
    return bytes_.subspan(at_ - size, size);
  }

  template <class Value>
  Value read() {
    return loadValue<Value>(take(sizeof(Value)).data());
  }

  uint64_t readSize() { return isWide_ ? read<uint64_t>() : read<uint32_t>(); }

  void readValue(Record& record) {
    const char type = read<char>();
    const size_t size = sizeOfType(type);
    if (type == 'S' || type == 'R') {
      record.texts.push_back(asText(take(read<uint32_t>())));
    } else if (size == 0) {
      fail("a value is of an unknown type");
    } else if (type >= 'a') {
      const auto count = read<uint32_t>(), encoding = read<uint32_t>();
      record.packed = {type, encoding != 0, count, take(read<uint32_t>())};
      if (uint64_t{count} * size > record.packed.bytes.size() * (encoding != 0 ? kBestDeflateRatio : 1))
        fail(fmt::format("an array cannot hold the {} numbers that it claims", count));
    } else {
      const uint8_t* data = take(size).data();
      const double number = loadNumber(type, data);
      record.addNumber(number, type == 'L' ? loadValue<int64_t>(data) : toIndex(number));
    }
  }

  /// False for the empty record that ends a list.
  bool readRecord(Record& parent, int depth) {
    const uint64_t end = readSize(), values = readSize(), valueBytes = readSize();
    const std::string_view name = asText(take(read<uint8_t>()));
    if (end == 0) return false;
    if (end > bytes_.size()) fail("the file is cut short");
    if (end < at_ || valueBytes > end - at_ || values > valueBytes) fail("a record's lengths do not agree");
    if (depth == kDeepestRecord) fail("records nest too deeply");
    context_.reserveDecoded(sizeof(Record) + values * sizeof(std::string_view), "");
    Record& record = parent.children.emplace_back(Record{name});
    const uint64_t valuesEnd = at_ + valueBytes;
    for (uint64_t i = 0; i < values; ++i) readValue(record);
    if (at_ > valuesEnd) fail("a record's values pass their end");
    at_ = valuesEnd;
    while (at_ < end && readRecord(record, depth + 1)) {
    }
    if (at_ > end) fail("a record passes its parent's end");
    at_ = end;
    return true;
  }

  Bytes bytes_;
  ImportContext& context_;
  size_t at_ = 0;
  bool isWide_ = false;
};

bool inflateAll(Bytes deflated, std::vector<uint8_t>& out) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = const_cast<uint8_t*>(deflated.data());
  state->avail_in = static_cast<uint32_t>(deflated.size());
  state->next_out = out.data();
  state->avail_out = static_cast<uint32_t>(out.size());
  return out.size() <= UINT32_MAX && isal_inflate(state.get()) == ISAL_DECOMP_OK && state->avail_out == 0;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record kMissing;
  for (const Record& record : children)
    if (record.name == child) return record;
  return kMissing;
}

File parseBinary(Bytes bytes, ImportContext& context) { return BinaryParser(bytes, context).parse(); }

std::vector<double> readArray(const Record& record, ImportContext& context) {
  const PackedArray& packed = record.packed;
  context.checkLimit(&InputLimits::elements, packed.count, "");
  context.reserveDecoded((packed.count + record.numbers.size()) * sizeof(double), "");
  if (packed.count == 0) return record.numbers;
  const size_t size = sizeOfType(packed.type);
  std::vector<uint8_t> inflated(packed.isDeflated ? packed.count * size : 0);
  if (packed.isDeflated && !inflateAll(packed.bytes, inflated))
    context.refuse(Code::MODEL_INVALID, "", fmt::format("the compressed array {} is damaged", record.name));
  const uint8_t* data = packed.isDeflated ? inflated.data() : packed.bytes.data();
  std::vector<double> numbers(packed.count);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = loadNumber(packed.type, data + i * size);
  return numbers;
}

}  // namespace meshkiln::fbx
