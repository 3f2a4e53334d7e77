#include "tasks/convert/build_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "base/file/output_file.hpp"
#include "pipeline/emit/emit.hpp"

namespace meshkiln {

namespace fs = std::filesystem;

bool writeIfChanged(const OutputPermit& output, std::string_view bytes, std::span<const fs::path> sources) {
  const fs::path& path = output.path();
  std::error_code absent;
  if (fs::file_size(path, absent) != bytes.size() || asText(mapFile(path).bytes) != bytes) {
    writeOutput(output, bytes);
    return true;
  }
  if (std::ranges::any_of(sources, [&](const fs::path& source) {
        return fs::last_write_time(source, absent) > fs::last_write_time(path);
      }))
    fs::last_write_time(path, fs::file_time_type::clock::now(), absent);
  return false;
}

void writeDepfile(const OutputPermit& depfile, const fs::path& target, std::vector<fs::path> sources,
                  const LimitReporter& limits) {
  std::string name = depfile.path().filename();
  std::ranges::replace_if(
      name, [](char letter) { return !suitsDepfile(std::string(1, letter)); }, '_');
  for (fs::path& source : sources) {
    if (suitsDepfile(source)) continue;
    const fs::path real = fs::absolute(source);
    source = depfile.path().parent_path() / (name + ".links") / fmt::format("{:016x}", std::hash<std::string>()(real));
    fs::create_directories(source.parent_path());
    if (!fs::is_symlink(source)) fs::create_symlink(real, source);
  }
  if (target.native().find_first_of("=;'&|") != std::string::npos)
    limits.lost("", fmt::format("Make or Ninja cannot read the target \"{}\" from a depfile", target.string()),
                "Name the output without = ; ' & and |");
  writeOutput(depfile, emitDepfile(target, sources));
}

}  // namespace meshkiln
