#include "pipeline/import/common/side_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cwctype>
#include <span>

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

/// The entry of `folder` called `name` in any letter case. Of several, the first in byte order.
fs::path entryIgnoringCase(const fs::path& folder, const std::string& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;
  const std::string wanted = lowerCase(name);
  std::string best;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, ignored), end; entry != end;
       entry.increment(ignored)) {
    const std::string candidate = entry->path().filename();
    if (lowerCase(candidate) == wanted && (best.empty() || candidate < best)) best = candidate;
  }
  return best.empty() ? fs::path() : folder / best;
}

fs::path fileIgnoringCase(fs::path place, std::span<const std::string> parts) {
  for (const std::string& part : parts) {
    place = entryIgnoringCase(place, part);
    if (place.empty()) return {};
  }
  std::error_code ignored;
  return fs::is_regular_file(place, ignored) ? place : fs::path();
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

std::vector<Candidate> candidatesFor(std::span<const Spelling> spellings, std::span<const fs::path> folders) {
  std::vector<Candidate> candidates;
  for (const Spelling& spelling : spellings) {
    if (spelling.absolute) candidates.push_back({"/", spelling.parts, true});
    for (const fs::path& folder : folders) candidates.push_back({folder, spelling.parts, true});
  }
  for (const Spelling& spelling : spellings) {
    for (const fs::path& folder : folders) {
      for (size_t skipped = 1; skipped < spelling.parts.size(); ++skipped)
        candidates.push_back({folder, {spelling.parts.begin() + static_cast<long>(skipped), spelling.parts.end()}});
      if (!spelling.parts.empty()) candidates.push_back({folder, {"textures", spelling.parts.back()}});
    }
  }
  return candidates;
}

const char* portabilityFault(std::string_view reference, bool absolute, const Candidate& candidate,
                             const fs::path& file) {
  if (absolute) return "is an absolute path";
  if (!candidate.asWritten) return "names another folder than the file's";
  if (file != joinParts(candidate.folder, candidate.parts)) return "differs from the file's name in letter case";
  if (decodePercentEscapes(reference).find('\\') != std::string::npos) return "has backslashes";
  if (std::ranges::any_of(candidate.parts, isForbiddenOnWindows)) return "has a name that Windows forbids";
  return nullptr;
}

}  // namespace

std::string lowerCase(std::string_view text) {
  static const locale_t kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::string lower(text);
  for (size_t i = 0; i < lower.size(); ++i) {
    const auto lead = static_cast<uint8_t>(lower[i]);
    if (lead >= 'A' && lead <= 'Z') lower[i] = static_cast<char>(lead + ('a' - 'A'));
    // Two-byte sequences hold the Latin, Greek and Cyrillic letters.
    if ((lead & 0xe0) != 0xc0 || i + 1 == lower.size() || kUnicode == nullptr) continue;
    const wint_t letter = towlower_l((lead & 0x1fu) << 6 | (lower[i + 1] & 0x3fu), kUnicode);
    if (letter < 0x80 || letter >= 0x800) continue;
    lower[i] = static_cast<char>(0xc0 | letter >> 6);
    lower[++i] = static_cast<char>(0x80 | (letter & 0x3f));
  }
  return lower;
}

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

SideFiles::SideFiles(const fs::path& modelFolder, const std::vector<fs::path>& searchPaths) : folders_{modelFolder} {
  folders_.insert(folders_.end(), searchPaths.begin(), searchPaths.end());
}

bool SideFiles::permits(const fs::path& file) const {
  std::error_code ignored;
  const fs::path real = fs::canonical(file, ignored);
  const auto holdsFile = [&](const fs::path& folder) {
    const fs::path root = fs::canonical(folder.empty() ? "." : folder, ignored);
    return !root.empty() && std::ranges::mismatch(root, real).in1 == root.end();
  };
  return std::ranges::any_of(folders_, holdsFile) || holdsFile(".");
}

SideFile SideFiles::find(std::string_view reference) const {
  const std::string decoded = decodePercentEscapes(reference);
  if (reference.size() > kLongestReference || decoded.find('\0') != std::string::npos)
    return {.failure = "the path is too long or holds a NUL character"};
  if (const size_t schemeEnd = reference.find("://");
      schemeEnd != std::string_view::npos && schemeEnd > 1 && !lowerCase(reference).starts_with("file:"))
    return {.failure = fmt::format("\"{}\" is a URL, and only local files are read", reference)};

  std::vector<Spelling> spellings{splitReference(decoded)};
  if (decoded != reference) spellings.push_back(splitReference(std::string(reference)));
  bool foundOutside = false;
  std::vector<std::string> tried;
  for (const Candidate& candidate : candidatesFor(spellings, folders_)) {
    const fs::path file = fileIgnoringCase(candidate.folder, candidate.parts);
    if (file.empty() || !permits(file)) {
      foundOutside |= !file.empty();
      if (tried.size() < 8) tried.push_back(joinParts(candidate.folder, candidate.parts));
      continue;
    }
    const char* fault = portabilityFault(reference, spellings[0].absolute, candidate, file);
    if (fault == nullptr) return {file};
    return {file, "", fmt::format("\"{}\" {}; read \"{}\"", reference, fault, file.string())};
  }
  if (foundOutside)
    return {.failure = fmt::format(
                "\"{}\" lies outside the model's folder, the working directory and any --search-path", reference)};
  return {.failure = fmt::format("\"{}\" was not found; tried {}", reference, fmt::join(tried, ", "))};
}

}  // namespace meshkiln
