#include "base/file/zip_archive.hpp"

#include <minizip/unzip.h>

#include <algorithm>

#include "base/text/unicode.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

Error zipError(const std::string& cause) { return {Fault::Asset, {.message = "the Zip archive " + cause}}; }

}  // namespace

/// The archive's bytes as minizip's stream.
struct ZipArchive::Source {
  Bytes bytes;
  uint64_t offset = 0;
  std::unique_ptr<void, int (*)(void*)> handle{nullptr, unzClose};

  static uLong read(void* self, void*, void* out, uLong size) {
    Source& source = *static_cast<Source*>(self);
    const uLong count = std::min<uint64_t>(size, source.bytes.size() - source.offset);
    std::copy_n(source.bytes.begin() + static_cast<ptrdiff_t>(source.offset), count, static_cast<uint8_t*>(out));
    source.offset += count;
    return count;
  }

  static long seek(void* self, void*, ZPOS64_T distance, int origin) {
    Source& source = *static_cast<Source*>(self);
    const uint64_t from = origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
                          : origin == ZLIB_FILEFUNC_SEEK_CUR ? source.offset
                                                             : source.bytes.size();
    if (distance > source.bytes.size() - from) return -1;
    source.offset = from + distance;
    return 0;
  }
};

ZipArchive::ZipArchive(Bytes archive) : source_(new Source{archive}) {
  const auto succeed = [](void*, void*) { return 0; };
  zlib_filefunc64_def stream{[](void* self, const void*, int) { return self; },
                             Source::read,
                             nullptr,
                             [](void* self, void*) -> ZPOS64_T { return static_cast<Source*>(self)->offset; },
                             Source::seek,
                             succeed,
                             succeed,
                             source_.get()};
  source_->handle.reset(unzOpen2_64("", &stream));
  void* zip = source_->handle.get();
  if (zip == nullptr) throw zipError("has no directory; the file may be cut short");
  for (int status = unzGoToFirstFile(zip); status != UNZ_END_OF_LIST_OF_FILE; status = unzGoToNextFile(zip)) {
    unz_file_info64 info{};
    unz64_file_pos place{};
    char name[1024] = {};
    if (status != UNZ_OK ||
        unzGetCurrentFileInfo64(zip, &info, name, sizeof name - 1, nullptr, 0, nullptr, 0) != UNZ_OK ||
        unzGetFilePos64(zip, &place) != UNZ_OK)
      throw zipError("has a damaged directory");
    std::ranges::replace(name, '\\', '/');
    entries_.push_back({name, info.uncompressed_size, {place.pos_in_zip_directory, place.num_of_file}});
  }
}

ZipArchive::~ZipArchive() = default;

const ZipArchive::Entry* ZipArchive::find(std::string_view name) const {
  const auto keyOf = [](std::string_view path) { return foldName(path.substr(path.starts_with('/') ? 1 : 0)); };
  const auto found = std::ranges::find(entries_, keyOf(name), [&](const Entry& entry) { return keyOf(entry.name); });
  return found == entries_.end() ? nullptr : &*found;
}

void ZipArchive::read(const Entry& entry, const std::function<void(std::string_view)>& take) {
  void* zip = source_->handle.get();
  const unz64_file_pos place{entry.place[0], entry.place[1]};
  if (unzGoToFilePos64(zip, &place) != UNZ_OK || unzOpenCurrentFile(zip) != UNZ_OK)
    throw zipError("holds \"" + entry.name + "\" damaged, or packed by another method than Deflate");
  std::vector<char> piece(size_t{256} << 10);
  uint64_t total = 0;
  int size = 0;
  while ((size = unzReadCurrentFile(zip, piece.data(), static_cast<unsigned>(piece.size()))) > 0 &&
         (total += size) <= entry.size)
    take({piece.data(), static_cast<size_t>(size)});
  if (unzCloseCurrentFile(zip) != UNZ_OK || size != 0 || total != entry.size)
    throw zipError("holds \"" + entry.name + "\" damaged or encrypted");
}

}  // namespace meshkiln
