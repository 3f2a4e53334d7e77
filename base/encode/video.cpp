// MP4 and WebM, by piping raw frames to the ffmpeg on the PATH.
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/encode/frame_sink.hpp"
#include "base/file/input_file.hpp"
#include "base/file/output_file.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

std::vector<std::string> ffmpegArguments(FrameFormat format, const SinkSettings& settings,
                                         const std::filesystem::path& output) {
  const bool mp4 = format == FrameFormat::Mp4;
  std::vector<std::string> arguments = {"ffmpeg",   "-v",
                                        "error",    "-y",
                                        "-f",       "rawvideo",
                                        "-pix_fmt", "rgba",
                                        "-s",       fmt::format("{}x{}", settings.width, settings.height),
                                        "-r",       fmt::format("{}", settings.fps),
                                        "-i",       "-"};
  // H.264 has no alpha, so frames are laid on black, and it needs even sides.
  const std::string flatten = mp4 ? "premultiply=inplace=1,pad=ceil(iw/2)*2:ceil(ih/2)*2," : "";
  const int worstRateFactor = mp4 ? 51 : 63;
  arguments.insert(arguments.end(),
                   {"-vf", flatten + "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-crf",
                    std::to_string(worstRateFactor - (worstRateFactor - 14) * settings.quality / 100)});
  if (mp4)
    arguments.insert(arguments.end(), {"-c:v", "libx264", "-pix_fmt", "yuv420p", "-movflags", "+faststart"});
  else
    arguments.insert(arguments.end(), {"-c:v", "libvpx-vp9", "-pix_fmt", "yuva420p", "-b:v", "0", "-cpu-used", "4"});
  arguments.insert(arguments.end(), {"-fflags", "+bitexact", "-f", mp4 ? "mp4" : "webm", "file:" + output.string()});
  return arguments;
}

class VideoSink : public FrameSink {
 public:
  VideoSink(FrameFormat format, const SinkSettings& settings) : name_(settings.path.string()), file_(settings.path) {
    std::vector<std::string> arguments = ffmpegArguments(format, settings, file_.partialPath());
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw systemError(name_, "cannot make a pipe", errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    const int failure = posix_spawnp(&child_, "ffmpeg", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    ::close(ends[0]);
    input_ = ends[1];
    if (failure == 0) return;
    ::close(input_);
    Diagnostic diagnostic = systemError(name_, "cannot run ffmpeg", failure).diagnostic();
    diagnostic.remedy = "Install ffmpeg, or write WebP, APNG or GIF, which need no other program";
    throw Error(Fault::System, diagnostic);
  }

  ~VideoSink() override {
    if (input_ < 0) return;
    ::kill(child_, SIGKILL);
    waitForSuccess();
  }

  void append(const Plane<Rgba8>& image, const std::string&) override {
    writeAll(input_, asText(image.bytes()), "ffmpeg for " + name_);
  }

  void finish() override {
    if (!waitForSuccess()) throw Error(Fault::System, {.file = name_, .message = "ffmpeg failed"});
    file_.commit();
  }

 private:
  bool waitForSuccess() {
    ::close(std::exchange(input_, -1));
    int status = 0;
    return waitpid(child_, &status, 0) == child_ && status == 0;
  }

  std::string name_;
  OutputFile file_;
  pid_t child_ = 0;
  int input_ = -1;
};

}  // namespace

std::unique_ptr<FrameSink> makeVideoSink(FrameFormat format, const SinkSettings& settings) {
  return std::make_unique<VideoSink>(format, settings);
}

}  // namespace meshkiln
