// Passes over one primitive. Each keeps the promises of document.hpp.
#pragma once

#include <cstddef>
#include <vector>

#include "pipeline/document/document.hpp"

namespace meshkiln {

/// Joins vertices that are equal in every attribute, influence and morph offset.
void weld(Primitive& primitive);

/// Orders triangles for a vertex cache, and vertices by first use. Unused vertices go.
void orderForCache(Primitive& primitive);

/// Drops triangles that name a vertex twice, and vertices that nothing names.
void dropUnusedElements(Primitive& primitive);

enum class NormalMode : uint8_t {
  Keep,
  Missing,  ///< Where there are none, average the faces that share a vertex.
  Smooth,   ///< Average the faces that share a position.
  Flat,
  Drop,
};

void shapeNormals(Primitive& primitive, NormalMode mode);

/// Gives triangles that have normals and this uv set MikkTSpace's tangents. Vertices on a mirror seam are doubled.
void generateTangents(Primitive& primitive, int uvSet);

/// The uv set along which the primitive's materials need tangents, if they need any.
std::optional<int> tangentUvSetOf(const Document& document, const Primitive& primitive);

/// The most joints with any weight that one vertex has, and at least 1.
int influencesInUse(const Primitive& primitive);

/// Keeps each vertex's `most` heaviest influences, scaled to sum to 1.
void limitInfluences(Primitive& primitive, int most);

struct Simplification {
  float ratio;      ///< The share of triangles to aim for.
  float maxError;   ///< Stops short of the ratio rather than move the surface farther, in the mesh's units.
  bool lockBorder;  ///< For a primitive that meets others.
};

void simplify(Primitive& primitive, const Simplification& goal);

/// Adds up to `count` levels of detail, each with about half the triangles of the one before.
void buildLods(Primitive& primitive, int count, bool lockBorder);

/// Pieces that draw the same elements in the same order, none with more vertices or indices than given (3 or more).
std::vector<Primitive> splitPrimitive(const Primitive& primitive, size_t maxVertices, size_t maxIndices);

/// Moves vertices and morph offsets by an affine matrix. One that mirrors also reverses each triangle.
void transformPrimitive(Primitive& primitive, const mat4f& matrix);

/// Whether the two have the same attributes and materials, so that appendPrimitive() can join them.
bool canAppend(const Primitive& a, const Primitive& b);
void appendPrimitive(Primitive& primitive, const Primitive& more);

}  // namespace meshkiln
