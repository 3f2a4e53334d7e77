// Libraries that few runs need are loaded when first used, so that start-up stays quick.
#pragma once

#include <dlfcn.h>

#include <string>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

/// It stays loaded. Failures are Fault::System.
class SharedLibrary {
 public:
  /// `remedy` says how to get the library.
  SharedLibrary(const std::string& name, std::string remedy)
      : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)), remedy_(std::move(remedy)) {
    if (handle_ == nullptr) fail();
  }

  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) fail();
    return reinterpret_cast<Function*>(address);
  }

 private:
  [[noreturn]] void fail() const { throw Error(Fault::System, {.message = dlerror(), .remedy = remedy_}); }

  void* handle_;
  std::string remedy_;
};

}  // namespace meshkiln
