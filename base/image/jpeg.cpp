#include <csetjmp>
#include <cstdio>

// jpeglib.h needs the declarations of <cstdio>, and jerror.h those of jpeglib.h.
#include <jpeglib.h>
//
#include <jerror.h>

#include "base/image/codecs.hpp"

namespace meshkiln {
namespace {

struct JpegFailure {
  jpeg_error_mgr manager;
  std::jmp_buf resume;
  char message[JMSG_LENGTH_MAX];
};

[[noreturn]] void abandonJpeg(j_common_ptr decoder) {
  auto* failure = reinterpret_cast<JpegFailure*>(decoder->err);
  decoder->err->format_message(decoder, failure->message);
  std::longjmp(failure->resume, 1);
}

/// libjpeg only warns about lost data and paints it grey, which would be a silently wrong texture.
void judgeJpegWarning(j_common_ptr decoder, int level) {
  const int code = decoder->err->msg_code;
  if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE))
    abandonJpeg(decoder);
}

/// Holds nothing with a destructor, since errors leave by longjmp.
bool readJpegRows(jpeg_decompress_struct& decoder, JpegFailure& failure, Bytes encoded, Plane<Rgba8>& image) {
  if (setjmp(failure.resume) != 0) return false;
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, encoded.data(), encoded.size());
  jpeg_read_header(&decoder, TRUE);
  if (static_cast<int>(decoder.image_width) != image.width || static_cast<int>(decoder.image_height) != image.height)
    ERREXIT(&decoder, JERR_SOF_DUPLICATE);
  decoder.out_color_space = decoder.num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
  jpeg_start_decompress(&decoder);
  while (decoder.output_scanline < decoder.output_height) {
    JSAMPROW row = &image.row(static_cast<int>(decoder.output_scanline))->r;
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  return true;
}

/// CMYK files store inverted ink, as Adobe's programs write it.
void inkToRgba(Plane<Rgba8>& image) {
  for (Rgba8& pixel : image.pixels) {
    for (size_t c = 0; c < 3; ++c) pixel[c] = static_cast<uint8_t>((pixel[c] * pixel.a + 127) / 255);
    pixel.a = 255;
  }
}

}  // namespace

void decodeJpeg(Bytes encoded, Plane<Rgba8>& image) {
  image.resize(image.width, image.height);
  jpeg_decompress_struct decoder{};
  JpegFailure failure{};
  decoder.err = jpeg_std_error(&failure.manager);
  failure.manager.error_exit = abandonJpeg;
  failure.manager.emit_message = judgeJpegWarning;
  const bool decoded = readJpegRows(decoder, failure, encoded, image);
  const bool isInk = decoder.out_color_space == JCS_CMYK;
  jpeg_destroy_decompress(&decoder);
  if (!decoded) throw imageError(std::string("the JPEG data is damaged: ") + failure.message);
  if (isInk) inkToRgba(image);
}

}  // namespace meshkiln
