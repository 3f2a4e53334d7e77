// The decoders behind decodeImage. Each fills `image`, whose size is set and whose pixels are allocated.
#pragma once

#include "base/file/input_file.hpp"
#include "meshkiln/diagnostic.hpp"
#include "pipeline/document/document.hpp"

namespace meshkiln {

inline Error imageError(std::string message) { return {Fault::Asset, {.message = std::move(message)}}; }

void decodeDds(Bytes encoded, Image& image);
void decodeJpeg(Bytes encoded, Image& image);

}  // namespace meshkiln
