// Turns the drawn pictures of one model into the files of its plan.
#pragma once

#include "base/encode/sheet.hpp"
#include "tasks/render/frame_pump.hpp"
#include "tasks/render/output_plan.hpp"

namespace meshkiln {

/// A planned file that is to be written now.
struct DueFile {
  PlannedFile file;
  OutputPermit permit;
};

struct WriterObserver {
  std::function<void(const OutputRecord&)> wrote;  ///< Empty where no record is kept.
  std::function<void(double share)> drew;          ///< After each picture, with its share of all.
  std::function<void(std::string_view)> stream;    ///< Takes the output "-".
};

class PictureWriter {
 public:
  /// `streamed` are the pictures for the output "-". The settings and the plan must outlive the writer.
  PictureWriter(const RenderSettings& settings, const OutputPlan& plan, std::vector<DueFile> due, FrameRange streamed,
                WriterObserver observer);

  size_t pictureCount() const { return pictures_.size(); }
  /// Of the depth pass, if it holds integers.
  std::optional<double> depthUnit() const { return depthUnit_; }
  size_t triangles() const { return triangles_; }

  /// Files of data come last, and only if the pump was not stopped.
  RunStats run(FramePump& pump);

 private:
  /// An animation or a sheet, while its pictures come in.
  struct Collector {
    std::mutex mutex;
    std::unique_ptr<FrameSink> sink;
    SheetGrid grid;
    std::optional<AnyPlane> sheet;
    std::atomic<size_t> received = 0;
  };

  void encode(int picture, PassCanvas& canvas);
  std::string encodeFile(const AnyPlane& plane, int pass) const;
  std::string encodeFor(size_t due, int picture, const AnyPlane& plane);
  void write(int picture, PassCanvas& canvas);
  void writeTo(size_t due, const AnyPlane& plane, const std::string& encoded);
  void writeFile(const DueFile& due, std::string_view bytes, Bytes more = {}) const;
  std::string dataOf(const PlannedFile& file) const;

  const RenderSettings& settings_;
  const OutputPlan& plan_;
  std::vector<DueFile> due_;
  WriterObserver observer_;
  std::vector<PassForm> forms_;
  std::vector<int> pictures_;
  std::vector<std::vector<int>> dueOf_;  ///< By pass and picture; -1 for none.
  std::map<size_t, Collector> collectors_;
  std::optional<double> depthUnit_;
  size_t triangles_ = 0;
};

}  // namespace meshkiln
