// What meshkiln tells the user about a file, and the one exception type that carries it.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

namespace meshkiln {

enum class Severity : uint8_t { Error, Warning, Info, Hint };

const char* nameOf(Severity severity);

struct Diagnostic {
  std::string code;  ///< Stable, such as ACCESSOR_INDEX_OOB. Empty for faults of the call or the system.
  Severity severity = Severity::Error;
  std::string file;
  std::string pointer;  ///< The place in the file, as a JSON pointer.
  std::string message;  ///< The cause.
  std::string remedy;
  size_t count = 1;  ///< How often the cause occurs at this place.
};

/// One line: "file: pointer: severity: cause. Remedy. [CODE]".
std::string describe(const Diagnostic& diagnostic);

/// Receives what does not stop the work. It may be called from several threads at once.
using DiagnosticSink = std::function<void(const Diagnostic&)>;

/// Who is at fault. The value is the process's exit status.
enum class Fault : uint8_t { Asset = 1, Call = 2, System = 3 };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, Diagnostic diagnostic);

  Fault fault() const { return fault_; }
  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Fault fault_;
  Diagnostic diagnostic_;
};

Error callError(std::string message, std::string remedy = {});

/// `action` failed on `file` with the errno value `errorNumber`.
Error systemError(std::string file, const std::string& action, int errorNumber);

}  // namespace meshkiln
