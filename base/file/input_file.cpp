#include "base/file/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

SharedBytes mapFile(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  const std::unique_ptr<const int, void (*)(const int*)> closer(&descriptor, [](const int* open) { close(*open); });
  return mapOpenFile(descriptor);
}

SharedBytes mapOpenFile(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) throw std::system_error(errno, std::generic_category());
  if (!S_ISREG(status.st_mode))
    throw std::system_error(S_ISDIR(status.st_mode) ? EISDIR : ESPIPE, std::generic_category());
  const auto size = static_cast<size_t>(status.st_size);
  void* start = size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : nullptr;
  if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  if (start == nullptr) return {};
  return {{static_cast<const uint8_t*>(start), size}, {start, [size](void* mapped) { munmap(mapped, size); }}};
}

SharedBytes mapArgument(const std::filesystem::path& path) {
  try {
    return mapFile(path);
  } catch (const std::system_error& error) {
    throw Error(Fault::Call, {.file = path.string(), .message = "cannot read the file: " + error.code().message()});
  }
}

void releaseMapped(Bytes part) {
  const size_t intoPage = reinterpret_cast<uintptr_t>(part.data()) % static_cast<size_t>(sysconf(_SC_PAGESIZE));
  madvise(const_cast<uint8_t*>(part.data()) - intoPage, part.size() + intoPage, MADV_DONTNEED);
}

SharedBytes share(std::vector<uint8_t> bytes) {
  auto owner = std::make_shared<const std::vector<uint8_t>>(std::move(bytes));
  return {*owner, owner};
}

}  // namespace meshkiln
