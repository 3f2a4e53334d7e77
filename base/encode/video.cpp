// MP4 and WebM, by piping raw frames to the ffmpeg on the PATH.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <optional>

#include "base/encode/frame_sink.hpp"
#include "base/file/memory_file.hpp"
#include "base/file/output_file.hpp"
#include "base/system/child_process.hpp"

namespace meshkiln {
namespace {

std::vector<std::string> ffmpegArguments(FrameFormat format, const SinkSettings& settings) {
  const bool mp4 = format == FrameFormat::Mp4;
  std::vector<std::string> arguments = {"ffmpeg", "-v", "error", "-xerror", "-nostdin", "-y"};
  const auto add = [&](std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); };
  add({"-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt::format("{}x{}", settings.width, settings.height)});
  add({"-r", fmt::format("{}", settings.fps), "-i", "-"});
  if (!settings.audio.empty()) {
    add({"-ss", fmt::format("{:.6f}", settings.audioStart), "-protocol_whitelist", "file"});
    add({"-i", "file:" + settings.audio.string(), "-map", "0:v", "-map", "1:a:0", "-c:a", mp4 ? "aac" : "libopus"});
    add({"-af", fmt::format("apad,atrim=duration={:.6f}", settings.frames / settings.fps)});
  }
  // H.264 has no alpha, so frames are laid on black, and it needs even sides.
  const std::string flatten = mp4 ? "premultiply=inplace=1,pad=ceil(iw/2)*2:ceil(ih/2)*2," : "";
  add({"-vf", flatten + "scale=out_color_matrix=bt709:out_range=tv"});
  add({"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv"});
  constexpr int kBestRateFactor = 14;  // Lower ones only make the file larger.
  const int worstRateFactor = mp4 ? 51 : 63;
  add({"-crf", std::to_string(worstRateFactor - (worstRateFactor - kBestRateFactor) * settings.quality / 100)});
  if (mp4)
    add({"-c:v", "libx264", "-pix_fmt", "yuv420p", "-movflags", "+faststart"});
  else
    add({"-c:v", "libvpx-vp9", "-pix_fmt", "yuva420p", "-b:v", "0", "-cpu-used", "4"});
  add({"-fflags", "+bitexact", "-f", mp4 ? "mp4" : "webm", "file:/proc/self/fd/3"});
  return arguments;
}

/// Two connected sockets. Unlike a pipe's writer, the sender can learn that the reader is gone without a SIGPIPE.
class Channel {
 public:
  Channel() {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_) != 0)
      throw systemError("", "cannot make a channel to ffmpeg", errno);
  }
  ~Channel() {
    closeReadingEnd();
    ::close(ends_[1]);
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  int readingEnd() const { return ends_[0]; }
  void closeReadingEnd() {
    if (ends_[0] >= 0) ::close(std::exchange(ends_[0], -1));
  }

  /// False if the reader is gone.
  bool send(Bytes bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = ::send(ends_[1], bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      if (sent > 0) bytes = bytes.subspan(static_cast<size_t>(sent));
    }
    return true;
  }
  void end() const { shutdown(ends_[1], SHUT_WR); }

 private:
  int ends_[2] = {-1, -1};
};

class VideoSink : public FrameSink {
 public:
  VideoSink(FrameFormat format, const OutputPermit& output, const SinkSettings& settings)
      : name_(output.path().string()), file_(output) {
    try {
      ffmpeg_.emplace(ffmpegArguments(format, settings),
                      ChildStreams{frames_.readingEnd(), log_.descriptor(), log_.descriptor(), file_.descriptor()});
    } catch (const Error& error) {
      throw Error(Fault::System, {.file = name_,
                                  .message = error.diagnostic().message,
                                  .remedy = "Install ffmpeg, or write WebP, APNG or GIF, which need no other program"});
    }
    frames_.closeReadingEnd();
  }

  void append(const Plane<Rgba8>& image, const std::string&) override {
    if (!frames_.send(image.bytes())) throw failure(ffmpeg_->wait());
  }

  void finish() override {
    frames_.end();
    // After a failed write, as on a full disk, some versions of ffmpeg say so and still exit with 0.
    const ChildExit end = ffmpeg_->wait();
    if (!end.succeeded() || !log_.contents().bytes.empty()) throw failure(end);
    file_.commit();
  }

 private:
  Error failure(ChildExit end) const {
    const SharedBytes log = log_.contents();
    std::string_view cause = asText(log.bytes).substr(0, asText(log.bytes).find('\n'));
    if (end.signal != 0) cause = strsignal(end.signal);
    return {Fault::System, {.file = name_, .message = fmt::format("ffmpeg failed: {}", cause)}};
  }

  std::string name_;
  OutputFile file_;
  Channel frames_;
  MemoryFile log_;
  std::optional<ChildProcess> ffmpeg_;
};

}  // namespace

std::unique_ptr<FrameSink> makeVideoSink(FrameFormat format, const OutputPermit& output, const SinkSettings& settings) {
  return std::make_unique<VideoSink>(format, output, settings);
}

}  // namespace meshkiln
