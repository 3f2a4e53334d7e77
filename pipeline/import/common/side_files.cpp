#include "pipeline/import/common/side_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdint>
#include <cstdlib>
#include <cwctype>
#include <span>
#include <system_error>

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestReference = 4096;

/// A reference, taken apart.
struct Spelling {
  std::vector<std::string> parts;
  bool absolute = false;
};

Spelling splitReference(std::string text) {
  std::ranges::replace(text, '\\', '/');
  if (lowerCase(text).starts_with("file:")) text.erase(0, 5);
  Spelling spelling{.absolute = text.starts_with('/')};
  for (const fs::path& part : fs::path(text).relative_path()) {
    if (spelling.parts.empty() && part.native().size() == 2 && part.native()[1] == ':')
      spelling.absolute = true;
    else if (!part.empty() && part != ".")
      spelling.parts.push_back(part);
  }
  return spelling;
}

fs::path joinParts(fs::path folder, std::span<const std::string> parts) {
  for (const std::string& part : parts) folder /= part;
  return folder;
}

/// The UTF-8 texts that a name may stand for.
std::vector<std::string> readingsOf(const std::string& name) {
  if (isUtf8(name)) return {name};
  return {toUtf8(name), fromCp932(name), name};
}

fs::path realFolder(const fs::path& folder) {
  std::error_code ignored;
  return fs::canonical(folder.empty() ? "." : folder, ignored);
}

bool holds(const fs::path& folder, const fs::path& place) {
  return !folder.empty() && std::ranges::mismatch(folder, place).in1 == folder.end();
}

bool isSharedByProject(const fs::path& file) {
  constexpr std::string_view kKinds =
      " .png .jpg .jpeg .webp .ktx2 .tga .bmp .gif .dds .tif .tiff .psd .sph .spa .mtl .bin ";
  const fs::path project = realFolder(".");
  const char* home = std::getenv("HOME");
  if (!holds(project, file) || project == project.root_path() ||
      (home != nullptr && *home != 0 && holds(project, realFolder(home))))
    return false;
  const auto isHidden = [](const fs::path& part) { return part.native().starts_with('.'); };
  return kKinds.find(' ' + extensionOf(file) + ' ') != std::string_view::npos &&
         std::ranges::none_of(file.lexically_relative(project), isHidden);
}

bool isForbiddenOnWindows(const std::string& name) {
  const std::string stem = lowerCase(name.substr(0, name.find('.')));
  const bool isPort =
      stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '1' && stem[3] <= '9';
  return name.find_first_of("<>:\"|?*") != std::string::npos || name.ends_with(' ') ||
         (name.ends_with('.') && name != "..") || isPort || stem == "con" || stem == "prn" || stem == "aux" ||
         stem == "nul";
}

/// One place to look.
struct Candidate {
  fs::path folder;
  std::vector<std::string> parts;
  bool asWritten;
};

std::vector<Candidate> candidatesFor(std::span<const Spelling> spellings, std::span<const fs::path> folders,
                                     const fs::path& model) {
  std::vector<Candidate> candidates;
  for (const Spelling& spelling : spellings) {
    if (spelling.absolute) candidates.push_back({"/", spelling.parts, true});
    for (const fs::path& folder : folders) candidates.push_back({folder, spelling.parts, true});
  }
  for (const Spelling& spelling : spellings) {
    for (const fs::path& folder : folders) {
      for (size_t skipped = 1; skipped < spelling.parts.size(); ++skipped)
        candidates.push_back({folder, {spelling.parts.begin() + static_cast<long>(skipped), spelling.parts.end()}});
    }
  }
  // The FBX SDK unpacks to NAME.fbm, and downloads often keep source/ beside textures/.
  const std::string unpacked = model.stem().string() + ".fbm";
  for (const Spelling& spelling : spellings) {
    if (spelling.parts.empty()) continue;
    for (const fs::path& folder : folders)
      for (const char* usual : {unpacked.c_str(), "textures", "texture", "tex", "images", "maps"})
        candidates.push_back({folder, {usual, spelling.parts.back()}});
    for (const char* usual : {"textures", "texture", "tex", "images", "maps", "sourceimages"})
      candidates.push_back({model.parent_path(), {"..", usual, spelling.parts.back()}});
  }
  return candidates;
}

const char* portabilityFault(std::string_view reference, bool absolute, const Candidate& candidate,
                             const fs::path& file) {
  if (absolute) return "is an absolute path";
  if (!candidate.asWritten) return "names another folder than the file's";
  if (file != joinParts(candidate.folder, candidate.parts))
    return "differs from the file's name in letter case or in how accents are stored";
  if (isUtf8(reference) && decodePercentEscapes(reference).find('\\') != std::string::npos) return "has backslashes";
  if (std::ranges::any_of(candidate.parts, isForbiddenOnWindows)) return "has a name that Windows forbids";
  return nullptr;
}

}  // namespace

std::string decodePercentEscapes(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool isEscape =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += isEscape ? static_cast<char>(byte) : text[i];
    if (isEscape) i += 2;
  }
  return decoded;
}

SideFiles::SideFiles(fs::path model, std::vector<fs::path> searchPaths, std::vector<fs::path> inputFolders)
    : model_(std::move(model)), searchPaths_(std::move(searchPaths)), inputFolders_(std::move(inputFolders)) {}

bool SideFiles::permits(const fs::path& file) const {
  std::error_code ignored;
  const fs::path real = fs::canonical(file, ignored);
  const auto holdsFile = [&](const fs::path& folder) { return holds(realFolder(folder), real); };
  return holdsFile(model_.parent_path()) || std::ranges::any_of(searchPaths_, holdsFile) ||
         std::ranges::any_of(inputFolders_, holdsFile) || isSharedByProject(real);
}

/// Of several entries that fold to the name, the first in byte order.
fs::path SideFiles::entryLike(const fs::path& folder, const std::string& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;
  const auto [listing, isNew] = listings_.try_emplace(folder);
  if (isNew) {
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, ignored), end; entry != end;
         entry.increment(ignored)) {
      const std::string stored = entry->path().filename();
      for (const std::string& reading : readingsOf(stored)) {
        std::string& first = listing->second[foldName(reading)];
        if (first.empty() || stored < first) first = stored;
      }
    }
  }
  const auto found = listing->second.find(foldName(name));
  return found == listing->second.end() ? fs::path() : folder / found->second;
}

fs::path SideFiles::fileLike(fs::path folder, std::span<const std::string> parts) {
  for (const std::string& part : parts) {
    folder = entryLike(folder, part);
    if (folder.empty()) return {};
  }
  std::error_code ignored;
  return fs::is_regular_file(folder, ignored) ? folder : fs::path();
}

SideFile SideFiles::find(std::string_view reference, const fs::path& referrer) {
  const std::string shown = toUtf8(reference);
  const std::string decoded = decodePercentEscapes(reference);
  if (reference.size() > kLongestReference || decoded.find('\0') != std::string::npos)
    return {.failure = "the path is too long or holds a NUL character"};
  if (const size_t schemeEnd = reference.find("://");
      schemeEnd != std::string_view::npos && schemeEnd > 1 && !lowerCase(reference).starts_with("file:"))
    return {.failure = fmt::format("\"{}\" is a URL, and only local files are read", shown)};

  std::vector<Spelling> spellings;
  for (const std::string& reading : readingsOf(decoded)) spellings.push_back(splitReference(reading));
  if (decoded != reference) spellings.push_back(splitReference(shown));
  std::vector<fs::path> folders = {model_.parent_path()};
  if (!referrer.empty() && referrer.parent_path() != folders[0])
    folders.insert(folders.begin(), referrer.parent_path());
  folders.insert(folders.end(), searchPaths_.begin(), searchPaths_.end());

  bool foundOutside = false;
  std::vector<std::string> tried;
  for (const Candidate& candidate : candidatesFor(spellings, folders, model_)) {
    const fs::path file = fileLike(candidate.folder, candidate.parts);
    if (file.empty() || !permits(file)) {
      foundOutside |= !file.empty();
      if (tried.size() < 4) tried.push_back(toUtf8(joinParts(candidate.folder, candidate.parts).native()));
      continue;
    }
    const char* fault = portabilityFault(reference, spellings[0].absolute, candidate, file);
    if (fault == nullptr) return {file};
    return {file, "", fmt::format("\"{}\" {}; read \"{}\"", shown, fault, toUtf8(file.native()))};
  }
  if (foundOutside)
    return {.failure =
                fmt::format("\"{}\" lies outside the model's folder, the input folders and any --search-path", shown)};
  return {.failure = fmt::format("\"{}\" was not found; tried {}", shown, fmt::join(tried, ", "))};
}

}  // namespace meshkiln
