#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/system/stopwatch.hpp"
#include "cli/command.hpp"
#include "cli/interrupt.hpp"
#include "cli/progress_bar.hpp"
#include "tasks/render/render_run.hpp"
#include "tasks/run/machine.hpp"

namespace meshkiln::cli {
namespace {

struct RenderCall {
  RenderSettings render;
  MachineSettings machine;
};

void printStats(const RunStats& stats, double seconds) {
  const auto frames = static_cast<double>(std::max<size_t>(stats.frames, 1));
  const render::FrameStats& drawing = stats.drawing;
  fmt::print(stderr, "{} frames in {:.3f} s with {}\n", stats.frames, seconds,
             render::supportedInstructionSets().front());
  fmt::print(stderr, "a frame: {:.0f} triangles, {:.0f} rasterized, {:.0f} fragments\n",
             double(drawing.triangles) / frames, double(drawing.rasterized) / frames,
             double(drawing.fragments) / frames);
  fmt::print(stderr, "{:<10}{:>12}{:>12}\n", "stage", "total ms", "ms a frame");
  const std::pair<const char*, double> stages[] = {
      {"load", stats.loadMs},           {"framing", stats.framingMs}, {"lighting", drawing.lightingMs},
      {"geometry", drawing.geometryMs}, {"raster", drawing.rasterMs}, {"shading", drawing.shadingMs},
      {"resolve", drawing.resolveMs},   {"encode", stats.encodeMs},   {"write", stats.writeMs}};
  for (const auto& [name, milliseconds] : stages)
    fmt::print(stderr, "{:<10}{:>12.1f}{:>12.2f}\n", name, milliseconds, milliseconds / frames);
}

int runRenderCall(const RenderCall& call) {
  const Stopwatch stopwatch;
  const InterruptGuard interrupt;
  RunResult result;
  {
    ProgressBar bar;
    const RunObserver observer{printDiagnostic, [&](double share, size_t frames) { bar.show(share, frames); },
                               InterruptGuard::stop()};
    runOnMachine(call.machine, [&] { result = runRender(call.render, observer); });
  }
  if (call.render.view.appearance.look.frame.timeStages) printStats(result.stats, stopwatch.seconds());
  if (result.failed > 0 || call.render.resume)
    fmt::print(stderr, "{} rendered, {} current, {} failed\n", result.rendered, result.current, result.failed);
  return result.failed > 0 ? static_cast<int>(Fault::Asset) : 0;
}

}  // namespace

Command renderCommand() {
  const auto call = std::make_shared<RenderCall>();
  Options options = renderOptions(call->render);
  append(options, machineOptions(call->machine));
  options.push_back(
      flagOption("stats", "Print the time that each stage took", call->render.view.appearance.look.frame.timeStages));
  return {"render",
          "Draw stills, clips and turntables of models, or of folders of them",
          {"meshkiln render shoe.glb -o shoe.png --ground",
           "meshkiln render fox.glb -o fox.webp --animation Run --turntable",
           "meshkiln render assets/ -o out/ --turntable --frames 36 --size 512x512 --gallery --resume",
           "meshkiln render fox.glb -o 'run/{frame:04}.png' --animation Run --eye 0,60,300 --look-at 0,40,0",
           ("meshkiln render fox.glb -o - --turntable --format rgba | "
            "ffmpeg -f rawvideo -pix_fmt rgba -s 1024x1024 -i - fox.mov")},
          std::move(options),
          [call](TaskContext&) { return runRenderCall(*call); },
          [call] { return describeRender(call->render); }};
}

}  // namespace meshkiln::cli
