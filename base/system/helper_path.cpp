#include "base/system/helper_path.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/auxv.h>

#include <system_error>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

std::filesystem::path folderOfOwnCode() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&folderOfOwnCode), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool inLibrary = object != nullptr && object->l_name[0] != '\0';
  std::error_code noProc;
  std::filesystem::path file = std::filesystem::canonical(inLibrary ? object->l_name : "/proc/self/exe", noProc);
  if (noProc) file = std::filesystem::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), noProc);
  return file.parent_path();
}

}  // namespace

std::filesystem::path helperPath(std::string_view name) {
  static const std::filesystem::path kFolder = folderOfOwnCode();
  constexpr const char* kPlaces[] = {
      ".",                       // A build tree.
      "../libexec/meshkiln",     // From bin/ or lib/.
      "../../libexec/meshkiln",  // From lib/TRIPLET/.
      "..",                      // From a build tree's tests/.
#ifdef MESHKILN_HELPER_FOLDER
      MESHKILN_HELPER_FOLDER,
#endif
  };
  for (const char* place : kPlaces) {
    std::error_code ignored;
    std::filesystem::path helper = (kFolder / place / name).lexically_normal();
    if (is_regular_file(helper, ignored)) return helper;
  }
  throw Error(Fault::System, {.message = fmt::format("{} is in neither {} nor {}", name, kFolder.string(),
                                                     (kFolder.parent_path() / "libexec/meshkiln").string()),
                              .remedy = "Install meshkiln again"});
}

}  // namespace meshkiln
