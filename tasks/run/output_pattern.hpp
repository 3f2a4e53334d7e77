// Names of outputs with fields, as in "out/{model}/{frame:04}.png".
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln {

enum class Field : uint8_t { Model, Variant, Clip, View, Pass, Frame, Ext };
inline constexpr std::string_view kFieldNames[] = {"model", "variant", "clip", "view", "pass", "frame", "ext"};

/// What the fields stand for in one name. A width pads a value that is all digits with zeros.
struct FieldValues {
  std::string model, variant, clip, view, pass, frame, ext;
};

class OutputPattern {
 public:
  OutputPattern() = default;
  /// Throws a Fault::Call for a field that is not `allowed`, and for any other braces in the last step of the path.
  OutputPattern(std::string_view text, std::span<const Field> allowed);

  const std::string& text() const { return text_; }
  bool has(Field field) const;
  std::filesystem::path expand(const FieldValues& values) const;
  /// The deepest folder that holds every name.
  std::filesystem::path folder() const;

 private:
  struct Piece {
    std::string literal;  ///< Before the field.
    std::optional<Field> field;
    size_t width = 0;
  };

  std::string text_;
  std::vector<Piece> pieces_;
};

/// Whether an output is meant as a folder: it is one, ends in a slash, or is new and has no extension.
bool namesFolder(const std::filesystem::path& output);

/// The pattern for one file for each of `models`: `output` itself, or "{model}" and `extension` inside it if it names a
/// folder. Throws a Fault::Call if several models would go to one name.
OutputPattern patternForModels(const std::filesystem::path& output, std::string_view extension, size_t models);

/// Names from a model, such as those of its clips, each fit to be a part of a file's name and unlike the others in any
/// letter case. An empty one becomes its position.
std::vector<std::string> namesForFiles(std::vector<std::string> names);

}  // namespace meshkiln
