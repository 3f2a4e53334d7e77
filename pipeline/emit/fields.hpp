// The members of each record, in order, for writers that treat all records alike.
#pragma once

#include <tuple>

#include "meshkiln/model.hpp"

namespace meshkiln {

// The binding stops compiling if a record gains a member that is not listed here.
#define MESHKILN_FIELDS(Record, ...)            \
  inline auto fieldsOf(const g3::Record& row) { \
    const auto& [__VA_ARGS__] = row;            \
    return std::tie(__VA_ARGS__);               \
  }

MESHKILN_FIELDS(vec3f, x, y, z)
MESHKILN_FIELDS(quatf, x, y, z, w)
MESHKILN_FIELDS(colorf, r, g, b, a)
MESHKILN_FIELDS(mat4f, m)
MESHKILN_FIELDS(Transform, translation, rotation, scale)
MESHKILN_FIELDS(Range, first, count)
MESHKILN_FIELDS(Stream, array, components, encoding, blockShift, step)
MESHKILN_FIELDS(Surface, baseColor, metallic, roughness, emissive, alphaMode, doubleSided, unlit, sphereMode,
                alphaCutoff, normalScale, occlusionStrength, ior, specular, specularColor, clearcoat,
                clearcoatRoughness, clearcoatNormalScale, sheenColor, sheenRoughness, transmission, thickness,
                attenuationDistance, attenuationColor, outlineColor, outlineWidth)
MESHKILN_FIELDS(Sampling, wrapU, wrapV, magnify, minify, mip, uvSet, uvTransform)
MESHKILN_FIELDS(Lens, orthographic, fovY, halfHeight, aspect, zNear, zFar)
MESHKILN_FIELDS(Light, type, color, intensity, range, innerConeAngle, outerConeAngle)
MESHKILN_FIELDS(SceneRecord, name, nodes)
MESHKILN_FIELDS(NodeRecord, name, parent, rank, mesh, skin, camera, light, matrix, firstWeight, hidden, rest)
MESHKILN_FIELDS(MeshRecord, name, primitives, morphs)
MESHKILN_FIELDS(MorphRecord, name, restWeight)
MESHKILN_FIELDS(PrimitiveRecord, topology, vertexCount, indexCount, jointCount, material, indices, attributes, targets,
                lods, variantMaterials)
MESHKILN_FIELDS(AttributeRecord, semantic, values)
MESHKILN_FIELDS(TargetRecord, count, vertices, positions, normals, tangents)
MESHKILN_FIELDS(LodRecord, error, indexCount, indices)
MESHKILN_FIELDS(MaterialRecord, name, maps, surface)
MESHKILN_FIELDS(MapRecord, role, texture, sampling)
MESHKILN_FIELDS(TextureRecord, name, width, height, array, format)
MESHKILN_FIELDS(SkinRecord, name, joints, firstMatrix)
MESHKILN_FIELDS(ClipRecord, name, duration, tracks)
MESHKILN_FIELDS(TrackRecord, node, keyCount, times, values, target, interpolation)
MESHKILN_FIELDS(CameraRecord, name, lens)
MESHKILN_FIELDS(LightRecord, name, light)
MESHKILN_FIELDS(VariantRecord, name)
MESHKILN_FIELDS(ParameterRecord, material, value, parameter)
MESHKILN_FIELDS(NoteRecord, node, text)
MESHKILN_FIELDS(PropertyTrackRecord, clip, object, keyCount, times, values, property, part, interpolation)
MESHKILN_FIELDS(UvTargetRecord, target, offsets)
MESHKILN_FIELDS(VertexFieldRecord, semantic, offset, type, components)
MESHKILN_FIELDS(VertexArrayRecord, array, stride, fields)
MESHKILN_FIELDS(TextureLevelRecord, texture, width, height, offset, bytes)

#undef MESHKILN_FIELDS

}  // namespace meshkiln
