#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "base/file/input_file.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

/// A file in memory, to hand to a child process. Unlike a pipe, it never makes either process wait for the other.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("meshkiln", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw systemError("", "cannot make a file in memory", errno);
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }
  SharedBytes contents() const { return mapOpenFile(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace meshkiln
