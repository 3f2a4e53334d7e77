// The options of each task of the library, out of those of the commands.
#pragma once

#include "tasks/convert/convert.hpp"
#include "tasks/render/render_options.hpp"
#include "tasks/validate/validation.hpp"

namespace meshkiln::api {

struct LoadCall {
  ImportSettings import;
  PictureSettings pictures;  ///< For the colour of bare parts, and the passes whose textures are needed.
  std::optional<int> threads;

  meshkiln::Options options();
};

struct RenderCall {
  PictureSettings pictures;
  std::optional<int> threads;

  meshkiln::Options options();
};

struct ValidateCall {
  ValidationSettings validation;
  std::optional<int> threads;

  meshkiln::Options options();
};

}  // namespace meshkiln::api
