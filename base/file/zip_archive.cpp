// Offsets inside records are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "base/file/zip_archive.hpp"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "base/text/unicode.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

constexpr uint32_t kEntryMark = 0x02014b50, kZip64LocatorMark = 0x07064b50;
constexpr uint16_t kStored = 0, kDeflated = 8, kZip64Field = 1;

Error zipError(const std::string& predicate) { return {Fault::Asset, {.message = "the Zip archive " + predicate}}; }

/// Stops at the end of the stream, or where it is damaged.
void inflatePieces(Bytes packed, const std::function<void(std::string_view)>& take) {
  z_stream stream{};
  inflateInit2(&stream, -MAX_WBITS);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::vector<uint8_t> piece(size_t{256} << 10);
  for (int status = Z_OK; status == Z_OK;) {
    stream.next_in = const_cast<uint8_t*>(packed.data()) + stream.total_in;
    stream.avail_in = static_cast<uInt>(std::min<size_t>(packed.size() - stream.total_in, UINT32_MAX));
    stream.next_out = piece.data();
    stream.avail_out = static_cast<uInt>(piece.size());
    status = inflate(&stream, Z_NO_FLUSH);
    take(asText(Bytes(piece).first(piece.size() - stream.avail_out)));
  }
}

}  // namespace

ZipArchive::ZipArchive(Bytes archive) : archive_(archive) {
  const size_t end = asText(archive).rfind("PK\5\6");
  if (end == std::string_view::npos) throw zipError("has no directory; the file may be cut short");
  const bool isZip64 = end >= 20 && at<uint32_t>(end - 20) == kZip64LocatorMark;
  uint64_t offset = isZip64 ? at<uint64_t>(at<uint64_t>(end - 12) + 48) : at<uint32_t>(end + 16);
  while (at<uint32_t>(offset) == kEntryMark) offset = addEntry(offset);
}

Bytes ZipArchive::part(uint64_t offset, uint64_t size) const {
  if (offset > archive_.size() || size > archive_.size() - offset) throw zipError("has a damaged directory");
  return archive_.subspan(offset, size);
}

uint64_t ZipArchive::addEntry(uint64_t offset) {
  const uint64_t fields = offset + 46 + at<uint16_t>(offset + 28), comment = fields + at<uint16_t>(offset + 30);
  Entry entry{std::string(asText(part(offset + 46, fields - offset - 46))),
              at<uint32_t>(offset + 24),
              at<uint32_t>(offset + 20),
              at<uint32_t>(offset + 42),
              at<uint32_t>(offset + 16),
              at<uint16_t>(offset + 10)};
  std::ranges::replace(entry.name, '\\', '/');
  for (uint64_t field = fields; field + 4 <= comment; field += 4 + at<uint16_t>(field + 2)) {
    uint64_t wide = field + 4;
    for (uint64_t* number : {&entry.size, &entry.packedSize, &entry.offset})
      if (at<uint16_t>(field) == kZip64Field && *number == UINT32_MAX)
        *number = at<uint64_t>(std::exchange(wide, wide + 8));
  }
  entries_.push_back(std::move(entry));
  return comment + at<uint16_t>(offset + 32);
}

const ZipArchive::Entry* ZipArchive::find(std::string_view name) const {
  const auto keyOf = [](std::string_view text) { return lowerCase(text.substr(text.starts_with('/') ? 1 : 0)); };
  const auto found = std::ranges::find(entries_, keyOf(name), [&](const Entry& entry) { return keyOf(entry.name); });
  return found == entries_.end() ? nullptr : &*found;
}

void ZipArchive::read(const Entry& entry, const std::function<void(std::string_view)>& take) const {
  if (entry.method != kStored && entry.method != kDeflated)
    throw zipError("holds \"" + toUtf8(entry.name) + "\" packed by another method than Deflate");
  const Bytes packed =
      part(entry.offset + 30 + at<uint16_t>(entry.offset + 26) + at<uint16_t>(entry.offset + 28), entry.packedSize);
  const auto damage = [&] { return zipError("holds \"" + toUtf8(entry.name) + "\" damaged or encrypted"); };
  uint64_t total = 0, checksum = 0;
  const auto pass = [&](std::string_view piece) {
    total += piece.size();
    if (total > entry.size) throw damage();
    checksum = crc32_z(checksum, asBytes(piece).data(), piece.size());
    take(piece);
  };
  constexpr size_t kStoredPiece = size_t{1} << 20;
  if (entry.method == kDeflated) inflatePieces(packed, pass);
  for (size_t start = 0; entry.method == kStored && start < packed.size(); start += kStoredPiece)
    pass(asText(packed).substr(start, kStoredPiece));
  if (total != entry.size || checksum != entry.checksum) throw damage();
}

}  // namespace meshkiln
