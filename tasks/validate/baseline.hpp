// Findings that a project has accepted, so that only new ones and growth fail it.
#pragma once

#include "pipeline/validate/validate.hpp"

namespace meshkiln {

/// Holds totals for each model and code rather than places, which shift whenever a model is exported again.
class Baseline {
 public:
  /// Throws a Fault::Call for any fault in the file.
  static Baseline load(const std::filesystem::path& path);

  /// The errors and warnings of `reports`, for a file at `path`.
  static Baseline record(std::span<const ModelReport> reports, const std::filesystem::path& path);

  std::string toJson() const;

  /// Drops the findings of each code that has not grown in number or in any measured value.
  void removeKnown(ModelReport& report) const;

 private:
  struct Total {
    uint64_t count = 0;
    std::vector<double> measured;  ///< Largest first.
  };
  using Totals = std::map<std::string, Total, std::less<>>;

  static Totals totalsOf(const ModelReport& report);
  std::string keyOf(const std::filesystem::path& model) const;

  std::filesystem::path file_;  ///< Models are named relative to its folder.
  std::map<std::string, Totals> models_;
};

}  // namespace meshkiln
