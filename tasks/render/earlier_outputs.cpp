#include "tasks/render/earlier_outputs.hpp"

#include <fmt/core.h>

#include <set>
#include <system_error>

#include "tasks/manifest/earlier_runs.hpp"

namespace meshkiln {
namespace {

std::string keyOfPath(const std::string& path) { return std::filesystem::absolute(path).lexically_normal(); }

class LeftoverSweep {
 public:
  LeftoverSweep(const OutputPlan& plan, const EarlierOutputs& earlier, TaskContext& context)
      : plan_(plan), earlier_(earlier), context_(context) {
    for (const OutputRecord& output : earlier.remaining(&plan))
      lastRecordedFrame_ = std::max(lastRecordedFrame_, output.frame);
  }

  void run() {
    const PictureSet& set = plan_.set();
    for (int pass = 0; pass < std::ssize(plan_.naming().passes); ++pass)
      for (int variant = 0; variant < std::ssize(set.variantNames()); ++variant)
        for (int clip = 0; clip < std::ssize(set.clipNames()); ++clip) sweepViews(pass, {variant, clip});
    if (!foreign_.empty())
      context_.report(
          {.code = "OUTPUT_LEFT_OVER",
           .severity = Severity::Warning,
           .file = foreign_.front(),
           .message = fmt::format("this file{} named as if of this run, which did not write {}",
                                  foreign_.size() > 1 ? fmt::format(" and {} more are", foreign_.size() - 1) : " is",
                                  foreign_.size() > 1 ? "them" : "it"),
           .remedy = "Remove what an earlier, longer run has left"});
  }

 private:
  void sweepViews(int pass, PictureKey key) {
    const std::vector<std::string>& views = plan_.set().viewNames();
    const auto frames = static_cast<int>(plan_.set().timeline(key.clip).moments.size());
    for (key.view = 0; key.view < std::ssize(views); ++key.view) sweepFrames(pass, key, frames);
    const bool numbered =
        plan_.naming().passes[pass].pattern.has(Field::View) && views.back() == std::to_string(views.size() - 1);
    for (; numbered && sweep(plan_.pathOf(pass, key)); ++key.view) sweepFrames(pass, key, 1);
  }

  void sweepFrames(int pass, PictureKey key, int first) {
    if (!plan_.naming().passes[pass].pattern.has(Field::Frame)) return;
    for (key.frame = first; sweep(plan_.pathOf(pass, key)) || key.frame < lastRecordedFrame_;) ++key.frame;
  }

  /// Returns whether there was such a file.
  bool sweep(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return false;
    if (!context_.guard.isUnused(path, OutputContent::Renewed)) return true;
    if (!earlier_.isOurs(path))
      foreign_.push_back(path);
    else if (context_.guard.isUnused(path, OutputContent::Other))
      std::filesystem::remove(path, ignored);
    return true;
  }

  const OutputPlan& plan_;
  const EarlierOutputs& earlier_;
  TaskContext& context_;
  int lastRecordedFrame_ = 0;
  std::vector<std::string> foreign_;
};

}  // namespace

EarlierOutputs::EarlierOutputs(std::vector<ModelRecord> records) : records_(std::move(records)) {
  for (const ModelRecord& record : records_) {
    for (const OutputRecord& output : record.outputs)
      byPath_.emplace(keyOfPath(output.path), Entry{&output, &record.fingerprint});
    for (const OutputRecord& output : record.earlier) byPath_.emplace(keyOfPath(output.path), Entry{&output, nullptr});
  }
}

const ModelRecord* EarlierOutputs::findFinished(const std::string& settings, const std::string& naming) const {
  for (const ModelRecord& record : records_)
    if ((record.status == ModelStatus::Rendered || record.status == ModelStatus::Current) && record.naming == naming &&
        record.fingerprint == fingerprintOf(settings, record) &&
        std::ranges::all_of(record.outputs, &OutputRecord::isIntact))
      return &record;
  return nullptr;
}

std::optional<std::vector<Diagnostic>> EarlierOutputs::findingsFor(const std::string& fingerprint) const {
  for (const ModelRecord& record : records_)
    if (record.findings && !fingerprint.empty() && record.fingerprint == fingerprint) return record.findings;
  return std::nullopt;
}

std::optional<OutputRecord> EarlierOutputs::findCurrent(OutputRecord wanted, const std::string& fingerprint) const {
  for (auto [entry, end] = byPath_.equal_range(keyOfPath(wanted.path)); entry != end; ++entry) {
    const auto& [output, madeWith] = entry->second;
    if (madeWith == nullptr || fingerprint.empty() || *madeWith != fingerprint || output->kind != wanted.kind ||
        output->picture != wanted.picture || output->label != wanted.label || !output->isIntact())
      continue;
    wanted.bytes = output->bytes;
    wanted.checksum = output->checksum;
    return wanted;
  }
  return std::nullopt;
}

bool EarlierOutputs::isOurs(const std::string& path) const {
  if (byPath_.empty()) return false;
  const auto [first, end] = byPath_.equal_range(keyOfPath(path));
  return std::any_of(first, end, [](const auto& entry) { return entry.second.output->isIntact(); });
}

std::vector<OutputRecord> EarlierOutputs::remaining(const OutputPlan* plan) const {
  std::set<std::string> taken;
  if (plan != nullptr && !byPath_.empty())
    for (const PlannedFile& file : plan->files()) taken.insert(keyOfPath(file.path));
  std::vector<OutputRecord> outputs;
  std::error_code ignored;
  for (const auto& [path, entry] : byPath_)
    if (entry.output->kind != FileKind::Part && !taken.contains(path) &&
        std::filesystem::file_size(path, ignored) == entry.output->bytes && taken.insert(path).second)
      outputs.push_back(*entry.output);
  return outputs;
}

void clearLeftovers(const OutputPlan& plan, const EarlierOutputs& earlier, TaskContext& context) {
  LeftoverSweep(plan, earlier, context).run();
}

}  // namespace meshkiln
