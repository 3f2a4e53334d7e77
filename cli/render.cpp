#include <fmt/core.h>

#include "base/system/stopwatch.hpp"
#include "cli/command.hpp"
#include "tasks/render/render_options.hpp"
#include "tasks/render/render_run.hpp"
#include "tasks/run/machine.hpp"

namespace meshkiln::cli {
namespace {

struct RenderCall {
  RenderSettings render;
  MachineSettings machine;
  bool dryRun = false;
  bool leavesFailures = false;

  bool& timesStages() { return render.pictures.view.appearance.look.frame.timeStages; }
};

std::string statsAsText(const RunStats& stats, double seconds) {
  const auto frames = static_cast<double>(std::max<size_t>(stats.frames, 1));
  const render::FrameStats& drawing = stats.drawing;
  std::string text =
      fmt::format("{} frames in {:.3f} s with {}\n", stats.frames, seconds, render::supportedInstructionSets().front());
  text += fmt::format("a frame: {:.0f} triangles, {:.0f} rasterized, {:.0f} fragments\n",
                      double(drawing.triangles) / frames, double(drawing.rasterized) / frames,
                      double(drawing.fragments) / frames);
  text += fmt::format("{:<10}{:>12}{:>12}\n", "stage", "total ms", "ms a frame");
  const std::pair<const char*, double> stages[] = {
      {"load", stats.loadMs},           {"framing", stats.framingMs}, {"lighting", drawing.lightingMs},
      {"geometry", drawing.geometryMs}, {"raster", drawing.rasterMs}, {"shading", drawing.shadingMs},
      {"resolve", drawing.resolveMs},   {"encode", stats.encodeMs},   {"write", stats.writeMs}};
  for (const auto& [name, milliseconds] : stages)
    text += fmt::format("{:<10}{:>12.1f}{:>12.2f}\n", name, milliseconds, milliseconds / frames);
  return text;
}

int runRenderCall(RenderCall& call, TaskContext& context) {
  if (call.leavesFailures && call.render.shard.count == 1) throw callError("--leave-failures-to-gather needs --shard");
  if (call.dryRun) return describeRender(call.render, context) > 0 ? static_cast<int>(Fault::Asset) : 0;
  const Stopwatch stopwatch;
  RenderResult result;
  runOnMachine(call.machine, [&] { result = runRender(call.render, context); });
  if (call.timesStages()) context.inform(statsAsText(result.stats, stopwatch.seconds()));
  if (result.failed > 0 || call.render.resume)
    context.inform(fmt::format("{} rendered, {} current, {} failed\n", result.rendered, result.current, result.failed));
  if (result.outputRefused) return static_cast<int>(Fault::Call);
  return result.failed == 0 || call.leavesFailures ? 0 : static_cast<int>(Fault::Asset);
}

}  // namespace

Command renderCommand() {
  const auto call = std::make_shared<RenderCall>();
  Options options = renderOptions(call->render);
  append(options, machineOptions(call->machine));
  append(options, {flagOption("leave-failures-to-gather",
                              "A shard exits with 0 although a model of a folder failed, as gather reports it",
                              call->leavesFailures),
                   flagOption("dry-run", "List the files, and write none", call->dryRun),
                   flagOption("stats", "Print the time that each stage took", call->timesStages())});
  return {
      "render",
      "Draw stills, clips, turntables, sprites and data sets of models, or of folders of them",
      {"meshkiln render shoe.glb -o shoe.png --ground",
       "meshkiln render fox.glb -o fox.webp --animation Run --turntable",
       "meshkiln render assets/ -o out/ --turntable --frames 36 --size 512x512 --gallery --resume",
       "meshkiln render fox.glb -o 'run/{frame:04}.png' --animation Run --eye 0,60,300 --look-at 0,40,0",
       "meshkiln render knight.glb -o knight.png --format sheet --clips all --views ring:8 --frames-per-clip 8",
       "meshkiln render assets/ -o data/ --views sphere:12 --normalize --passes color,depth:npy --write-cameras data/",
       ("meshkiln render fox.glb -o - --turntable --format rgba | "
        "ffmpeg -f rawvideo -pix_fmt rgba -s 1024x1024 -i - fox.mov")},
      std::move(options),
      [call](TaskContext& context) { return runRenderCall(*call, context); },
      [call](TaskContext& context) { describeRender(call->render, context); }};
}

}  // namespace meshkiln::cli
