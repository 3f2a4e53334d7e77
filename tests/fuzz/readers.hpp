// What is done with arbitrary bytes, for each reader of ours. libFuzzer calls these, and the tests replay its finds.
#pragma once

#include "base/file/input_file.hpp"

namespace meshkiln::test {

/// Each returns normally whether the input is accepted or refused.
void fuzzGltf(Bytes input);
void fuzzFbx(Bytes input);
void fuzzObj(Bytes input);
void fuzzPly(Bytes input);
void fuzzStl(Bytes input);
void fuzzOff(Bytes input);
void fuzzDirectX(Bytes input);
/// A package, or the XML of its model.
void fuzz3mf(Bytes input);
/// KTX2, DDS, run-length BMP and the rest.
void fuzzImage(Bytes input);
/// A PMD or PMX file, which a VMD file may follow directly.
void fuzzMmd(Bytes input);
/// Whatever openBlob() accepts must be safe to pose and to read in full.
void fuzzBlob(Bytes input);
void fuzzProfile(Bytes input);
/// Configures every task and world, and runs none.
void fuzzJob(Bytes input);
void fuzzManifest(Bytes input);
void fuzzCameras(Bytes input);
/// Every frame of an APNG, as `diff` reads them.
void fuzzAnimation(Bytes input);
void fuzzRadiance(Bytes input);

struct FuzzedReader {
  std::string_view name;  ///< Also that of its folder in tests/fixtures/fuzz/.
  void (*read)(Bytes input);
};

inline constexpr FuzzedReader kFuzzedReaders[] = {{"gltf", fuzzGltf},         {"fbx", fuzzFbx},
                                                  {"mmd", fuzzMmd},           {"blob", fuzzBlob},
                                                  {"profile", fuzzProfile},   {"job", fuzzJob},
                                                  {"manifest", fuzzManifest}, {"radiance", fuzzRadiance},
                                                  {"cameras", fuzzCameras},   {"animation", fuzzAnimation},
                                                  {"obj", fuzzObj},           {"ply", fuzzPly},
                                                  {"stl", fuzzStl},           {"off", fuzzOff},
                                                  {"x", fuzzDirectX},         {"3mf", fuzz3mf},
                                                  {"image", fuzzImage}};

}  // namespace meshkiln::test
