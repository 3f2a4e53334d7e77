#include "tasks/run/output_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <system_error>

#include "base/text/printable.hpp"
#include "meshkiln/diagnostic.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {
namespace {

[[noreturn]] void refuseField(std::string_view field, std::span<const Field> allowed) {
  std::vector<std::string> names;
  for (const Field each : allowed) names.push_back(fmt::format("{{{}}}", kFieldNames[static_cast<size_t>(each)]));
  throw callError(fmt::format("the output's name has the unknown field {}", field),
                  names.empty() ? "Leave it out" : fmt::format("Use {}", fmt::join(names, ", ")));
}

}  // namespace

OutputPattern::OutputPattern(std::string_view text, std::span<const Field> allowed) : text_(text), pieces_(1) {
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.starts_with('{') ? std::min(text.find('}'), text.size()) + 1 : 1);
    const std::string_view name = part.substr(1, part.find_first_of(":}") - 1);
    const auto* known = std::ranges::find(kFieldNames, name);
    if (known == std::end(kFieldNames)) {
      // A folder may well have braces in its name.
      if (part.starts_with('{') && text.find('/') == std::string_view::npos) refuseField(part, allowed);
      pieces_.back().literal += text.front();
      text.remove_prefix(1);
      continue;
    }
    const auto field = static_cast<Field>(known - kFieldNames);
    if (!part.ends_with('}') || std::ranges::count(allowed, field) == 0) refuseField(part, allowed);
    pieces_.back().field = field;
    if (std::string_view width = part.substr(name.size() + 1); width.starts_with(':')) {
      width = width.substr(1, width.size() - (width.ends_with("d}") ? 3 : 2));
      pieces_.back().width = static_cast<size_t>(parseInteger(width, 1, 16));
    }
    pieces_.emplace_back();
    text.remove_prefix(part.size());
  }
}

bool OutputPattern::has(Field field) const {
  return std::ranges::any_of(pieces_, [&](const Piece& piece) { return piece.field == field; });
}

std::filesystem::path OutputPattern::expand(const FieldValues& values) const {
  const std::string* byField[] = {&values.model, &values.variant, &values.clip, &values.view,
                                  &values.pass,  &values.frame,   &values.ext};
  std::string path;
  for (const Piece& piece : pieces_) {
    path += piece.literal;
    if (!piece.field) continue;
    const std::string& value = *byField[static_cast<size_t>(*piece.field)];
    if (value.size() < piece.width && value.find_first_not_of("0123456789") == std::string::npos)
      path.append(piece.width - value.size(), '0');
    path += value;
  }
  return path;
}

std::filesystem::path OutputPattern::folder() const {
  const std::filesystem::path fixed = std::filesystem::path(pieces_.front().literal).parent_path();
  return fixed.empty() ? "." : fixed;
}

bool namesFolder(const std::filesystem::path& output) {
  std::error_code ignored;
  return !output.has_filename() || is_directory(output, ignored) ||
         (output != "-" && !output.has_extension() && output.filename().native().find("{frame") == std::string::npos &&
          !exists(output, ignored));
}

OutputPattern patternForModels(const std::filesystem::path& output, std::string_view extension, size_t models) {
  constexpr Field kAllowed[] = {Field::Model};
  OutputPattern pattern(namesFolder(output) ? (output / "{model}").string().append(extension) : output.string(),
                        kAllowed);
  if (models > 1 && !pattern.has(Field::Model))
    throw callError(fmt::format("{} models would all go to {}", models, pattern.text()), "Give a pattern with {model}");
  return pattern;
}

std::vector<std::string> namesForFiles(std::vector<std::string> names) {
  constexpr size_t kLongest = 100;  // Bytes, so that several fit one name.
  std::set<std::string> taken;
  for (size_t i = 0; i < names.size(); ++i) {
    std::string wanted = printable(names[i].substr(0, kLongest));
    for (char& letter : wanted)
      if (std::string_view("/\\<>:\"|?*").find(letter) != std::string_view::npos) letter = '_';
    if (wanted.starts_with('.')) wanted.front() = '_';
    if (wanted.empty()) wanted = std::to_string(i);
    names[i] = wanted;
    for (int number = 2; !taken.insert(lowerCase(names[i])).second; ++number)
      names[i] = wanted + '~' + std::to_string(number);
  }
  return names;
}

}  // namespace meshkiln
