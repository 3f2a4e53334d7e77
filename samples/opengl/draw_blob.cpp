// Hands a blob from `convert --target gpu` to OpenGL as it lies in the file, and draws its base colours from the front.
//   draw_blob MODEL.mkb OUTPUT.rgba SIDE HALF_HEIGHT [CLIP SECONDS]
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "meshkiln/g3.hpp"

namespace g3 = meshkiln::g3;

namespace {

// An attribute's location is its g3::Semantic.
constexpr const char* kVertexShader = R"(#version 330
layout(location = 0) in vec3 position;
layout(location = 3) in vec2 uv;
layout(location = 5) in vec4 color;
layout(location = 6) in vec4 joints;
layout(location = 7) in vec4 weights;
uniform mat4 worldFromJoint[128];
uniform float halfHeight;
out vec2 place;
out vec4 tint;
void main() {
  vec4 world = vec4(0);
  for (int i = 0; i < 4; ++i) world += weights[i] * worldFromJoint[int(joints[i])] * vec4(position, 1);
  gl_Position = vec4(world.x, -world.y, -world.z / 16, halfHeight);  // Upside down, so that rows read from the top.
  place = uv;
  tint = color;
})";

constexpr const char* kFragmentShader = R"(#version 330
in vec2 place;
in vec4 tint;
uniform vec4 baseColor;
uniform bool hasMap;
uniform sampler2D map;
out vec4 pixel;
void main() { pixel = vec4((baseColor * tint * (hasMap ? texture(map, place) : vec4(1))).rgb, 1); })";

/// With no window, and an sRGB picture to draw into.
bool startOpenGl(int side) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
  if (eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, nullptr)) == EGL_FALSE)
    return false;
  GLuint frame = 0, planes[2] = {};
  glGenFramebuffers(1, &frame);
  glBindFramebuffer(GL_FRAMEBUFFER, frame);
  glGenRenderbuffers(2, planes);
  for (const bool isDepth : {false, true}) {
    glBindRenderbuffer(GL_RENDERBUFFER, planes[isDepth ? 1 : 0]);
    glRenderbufferStorage(GL_RENDERBUFFER, isDepth ? GL_DEPTH_COMPONENT24 : GL_SRGB8_ALPHA8, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, isDepth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              planes[isDepth ? 1 : 0]);
  }
  glViewport(0, 0, side, side);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glEnable(GL_DEPTH_TEST);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  return true;
}

GLuint useProgram() {
  const GLuint program = glCreateProgram();
  for (const char* source : {kVertexShader, kFragmentShader}) {
    const GLuint shader = glCreateShader(source == kVertexShader ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

/// Texture i gets the name i + 1.
void uploadTextures(const g3::Model& model) {
  for (const g3::TextureLevelRecord& level : model.textureLevels) {
    const g3::TextureRecord& texture = model.textures[level.texture];
    const GLenum format = texture.format == g3::PixelFormat::BC1   ? GL_COMPRESSED_SRGB_S3TC_DXT1_EXT
                          : texture.format == g3::PixelFormat::BC3 ? GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT
                                                                   : GL_COMPRESSED_RG_RGTC2;
    GLint number = 0;
    while (texture.width >> number > level.width || texture.height >> number > level.height) ++number;
    glBindTexture(GL_TEXTURE_2D, level.texture + 1);
    glCompressedTexImage2D(GL_TEXTURE_2D, number, format, level.width, level.height, 0,
                           static_cast<GLsizei>(level.bytes),
                           static_cast<const char*>(model.array(texture.array)) + level.offset);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  }
}

void bindVertices(const g3::Model& model, const g3::VertexArrayRecord& vertices, uint32_t count) {
  // By g3::FieldType.
  constexpr GLenum kTypes[] = {GL_FLOAT,          GL_HALF_FLOAT, GL_SHORT,         GL_UNSIGNED_SHORT,
                               GL_UNSIGNED_SHORT, GL_BYTE,       GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE};
  glBindBuffer(GL_ARRAY_BUFFER, 1);
  glBufferData(GL_ARRAY_BUFFER, GLsizeiptr{count} * vertices.stride, model.array(vertices.array), GL_STATIC_DRAW);
  for (GLuint location = 0; location <= static_cast<GLuint>(g3::Semantic::Weights); ++location)
    glDisableVertexAttribArray(location);
  glVertexAttrib4f(static_cast<GLuint>(g3::Semantic::Color), 1, 1, 1, 1);
  glVertexAttrib4f(static_cast<GLuint>(g3::Semantic::Joints), 0, 0, 0, 0);
  glVertexAttrib4f(static_cast<GLuint>(g3::Semantic::Weights), 1, 0, 0, 0);
  for (const g3::VertexFieldRecord& field : model.vertexFields[vertices.fields]) {
    const auto location = static_cast<GLuint>(field.semantic);
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, field.components, kTypes[static_cast<size_t>(field.type)],
                          field.semantic == g3::Semantic::Joints ? GL_FALSE : GL_TRUE,
                          static_cast<GLsizei>(vertices.stride),
                          reinterpret_cast<const void*>(
                              uintptr_t{field.offset}));  // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets so.
  }
}

void draw(const g3::PosedPrimitive& part, GLuint program) {
  const g3::Model& model = *part.model;
  const g3::PrimitiveRecord& primitive = *part.primitive;
  bindVertices(model, model.vertexArrays[&primitive - model.primitives.begin()], primitive.vertexCount);
  const bool isSkinned = part.joints != nullptr;
  glUniformMatrix4fv(glGetUniformLocation(program, "worldFromJoint"),
                     isSkinned ? static_cast<GLsizei>(primitive.jointCount) : 1, GL_FALSE,
                     (isSkinned ? part.joints : part.worldFromNode)->m);

  const g3::MaterialRecord material =
      primitive.material == g3::kAbsent ? g3::MaterialRecord{} : model.materials[primitive.material];
  const g3::MapRecord* map = model.map(material, g3::MapRole::BaseColor);
  glUniform4fv(glGetUniformLocation(program, "baseColor"), 1, &material.surface.baseColor.r);
  glUniform1i(glGetUniformLocation(program, "hasMap"), map != nullptr ? 1 : 0);
  if (map != nullptr) glBindTexture(GL_TEXTURE_2D, map->texture + 1);

  const GLenum mode = primitive.topology == g3::Topology::Triangles ? GL_TRIANGLES
                      : primitive.topology == g3::Topology::Lines   ? GL_LINES
                                                                    : GL_POINTS;
  glDrawElements(mode, static_cast<GLsizei>(primitive.indexCount),
                 primitive.indices.encoding == g3::Encoding::Uint16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                 model.array(primitive.indices.array));
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 5 && count != 7) {
    std::cerr << "usage: draw_blob MODEL.mkb OUTPUT.rgba SIDE HALF_HEIGHT [CLIP SECONDS]\n";
    return 2;
  }
  std::ifstream file(arguments[1], std::ios::binary);
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  const g3::BlobView blob = g3::openBlob(bytes.data(), bytes.size());
  const int side = std::atoi(arguments[3]);
  if (!blob || blob.model.vertexArrays.empty() || !startOpenGl(side)) {
    std::cerr << "draw_blob needs OpenGL 3.3, and a blob from `meshkiln convert --target gpu`\n";
    return 1;
  }
  const g3::Model& model = blob.model;
  const GLuint program = useProgram();
  glUniform1f(glGetUniformLocation(program, "halfHeight"), std::strtof(arguments[4], nullptr));
  uploadTextures(model);

  std::vector<float> memory(g3::poseBytes(model) / sizeof(float) + 1);
  std::vector<g3::mat4f> joints(g3::maxJointCount(model));
  const g3::Pose pose = g3::poseIn(model, memory.data());
  g3::evaluatePose(model, count == 7 ? model.find(model.clips, arguments[5]) : g3::kAbsent,
                   count == 7 ? std::strtof(arguments[6], nullptr) : 0, pose);
  g3::forEachPosedPrimitive(model, model.scenes[model.defaultScene], pose, joints.data(),
                            [program](const g3::PosedPrimitive& part) { draw(part, program); });

  std::string pixels(size_t{4} * side * side, 0);
  glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  std::ofstream(arguments[2], std::ios::binary) << pixels;
  return glGetError() == GL_NO_ERROR ? 0 : 1;
}
