// What is wrong with one model, gathered so that a cause appears once, with a count.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "pipeline/findings/codes.hpp"

namespace meshkiln {

struct Finding {
  Code code;
  Severity severity;
  Handling handling;
  std::string pointer;  ///< A JSON pointer into a glTF file, or into the Document for other formats.
  std::string message;
  size_t count = 1;
  std::optional<double> measured;
  std::optional<double> allowed;
  std::optional<size_t> offset;  ///< In bytes, for a fault of a binary container.
  int line = 0;                  ///< From 1; 0 where there is none.

  Finding& compare(double measuredValue, double allowedValue) {
    measured = measuredValue;
    allowed = allowedValue;
    return *this;
  }
};

Finding makeFinding(Code code, std::string pointer, std::string message);
Diagnostic toDiagnostic(const Finding& finding, std::string file);

/// For one thread at a time.
class Findings {
 public:
  /// The same code at the same place only raises the count of the first. The result lasts until the next call.
  Finding& add(Code code, std::string pointer, std::string message, size_t count = 1);
  Finding& add(Finding finding);

  /// Null if there is no such finding.
  Finding* find(Code code, const std::string& pointer);

  /// The first finding that stops the model from being used, or null.
  const Finding* firstRefusal() const;

  const std::vector<Finding>& list() const { return list_; }

 private:
  std::vector<Finding> list_;
  std::unordered_map<std::string, size_t> positions_;
};

}  // namespace meshkiln
