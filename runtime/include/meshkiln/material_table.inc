// Everything that a material can say. Import, checks, `inspect`, baking, headers, blobs, animation and export are loops
// over these rows. Numbers are stored in files: a new row takes the next one, and none is ever reused.
//
// A glTF key is a path below the material, or below its extension. A row without a key has no place in glTF.
// An includer defines the macros that it needs.

#ifndef MESHKILN_PARAMETER
#define MESHKILN_PARAMETER(number, name, Type, extension, key, ...)
#endif
#ifndef MESHKILN_SURFACE_PARAMETER
#define MESHKILN_SURFACE_PARAMETER MESHKILN_PARAMETER
#endif
#ifndef MESHKILN_MAP
#define MESHKILN_MAP(number, Role, space, extension, key)
#endif
#ifndef MESHKILN_PAIR
#define MESHKILN_PAIR(name, Role, channels)
#endif

// Parameters, each ending in its default. Colours are linear. These have a member in the frozen record, g3::Surface.
MESHKILN_SURFACE_PARAMETER(0, baseColor, colorf, "", "pbrMetallicRoughness/baseColorFactor", 1, 1, 1, 1)
MESHKILN_SURFACE_PARAMETER(1, metallic, float, "", "pbrMetallicRoughness/metallicFactor", 1)
MESHKILN_SURFACE_PARAMETER(2, roughness, float, "", "pbrMetallicRoughness/roughnessFactor", 1)
MESHKILN_SURFACE_PARAMETER(3, emissive, vec3f, "", "emissiveFactor", 0, 0, 0)
MESHKILN_SURFACE_PARAMETER(4, alphaCutoff, float, "", "alphaCutoff", 0.5f)
MESHKILN_SURFACE_PARAMETER(5, normalScale, float, "", "normalTexture/scale", 1)
MESHKILN_SURFACE_PARAMETER(6, occlusionStrength, float, "", "occlusionTexture/strength", 1)
MESHKILN_SURFACE_PARAMETER(7, ior, float, "KHR_materials_ior", "ior", 1.5f)
MESHKILN_SURFACE_PARAMETER(8, specular, float, "KHR_materials_specular", "specularFactor", 1)
MESHKILN_SURFACE_PARAMETER(9, specularColor, vec3f, "KHR_materials_specular", "specularColorFactor", 1, 1, 1)
MESHKILN_SURFACE_PARAMETER(10, clearcoat, float, "KHR_materials_clearcoat", "clearcoatFactor", 0)
MESHKILN_SURFACE_PARAMETER(11, clearcoatRoughness, float, "KHR_materials_clearcoat", "clearcoatRoughnessFactor", 0)
MESHKILN_SURFACE_PARAMETER(12, clearcoatNormalScale, float, "KHR_materials_clearcoat", "clearcoatNormalTexture/scale", 1)
MESHKILN_SURFACE_PARAMETER(13, sheenColor, vec3f, "KHR_materials_sheen", "sheenColorFactor", 0, 0, 0)
MESHKILN_SURFACE_PARAMETER(14, sheenRoughness, float, "KHR_materials_sheen", "sheenRoughnessFactor", 0)
MESHKILN_SURFACE_PARAMETER(15, transmission, float, "KHR_materials_transmission", "transmissionFactor", 0)
// In the mesh's units; 0 is a thin wall.
MESHKILN_SURFACE_PARAMETER(16, thickness, float, "KHR_materials_volume", "thicknessFactor", 0)
// In metres; 0 means that nothing is absorbed.
MESHKILN_SURFACE_PARAMETER(17, attenuationDistance, float, "KHR_materials_volume", "attenuationDistance", 0)
MESHKILN_SURFACE_PARAMETER(18, attenuationColor, vec3f, "KHR_materials_volume", "attenuationColor", 1, 1, 1)
MESHKILN_SURFACE_PARAMETER(19, outlineColor, colorf, "", "", 0, 0, 0, 1)
// Multiplies the toon outline's width; 0 draws none.
MESHKILN_SURFACE_PARAMETER(20, outlineWidth, float, "", "", 1)

// These are stored beside that record, and only where they differ from their defaults.
// The strength is part of `emissive`, unless a clip changes either of them.
MESHKILN_PARAMETER(21, emissiveStrength, float, "KHR_materials_emissive_strength", "emissiveStrength", 1)
MESHKILN_PARAMETER(22, anisotropy, float, "KHR_materials_anisotropy", "anisotropyStrength", 0)
MESHKILN_PARAMETER(23, anisotropyRotation, float, "KHR_materials_anisotropy", "anisotropyRotation", 0)
MESHKILN_PARAMETER(24, iridescence, float, "KHR_materials_iridescence", "iridescenceFactor", 0)
MESHKILN_PARAMETER(25, iridescenceIor, float, "KHR_materials_iridescence", "iridescenceIor", 1.3f)
// In nanometres.
MESHKILN_PARAMETER(26, thinnestFilm, float, "KHR_materials_iridescence", "iridescenceThicknessMinimum", 100)
MESHKILN_PARAMETER(27, thickestFilm, float, "KHR_materials_iridescence", "iridescenceThicknessMaximum", 400)
MESHKILN_PARAMETER(28, diffuseTransmission, float, "KHR_materials_diffuse_transmission", "diffuseTransmissionFactor", 0)
MESHKILN_PARAMETER(29, diffuseTransmissionColor, vec3f, "KHR_materials_diffuse_transmission",
                   "diffuseTransmissionColorFactor", 1, 1, 1)
MESHKILN_PARAMETER(30, dispersion, float, "KHR_materials_dispersion", "dispersion", 0)
// 1 for VRM's MToon, which the rows after it describe.
MESHKILN_PARAMETER(31, mtoon, float, "", "", 0)
MESHKILN_PARAMETER(32, shadeColor, vec3f, "VRMC_materials_mtoon", "shadeColorFactor", 0, 0, 0)
MESHKILN_PARAMETER(33, shadingShift, float, "VRMC_materials_mtoon", "shadingShiftFactor", 0)
MESHKILN_PARAMETER(34, shadingToony, float, "VRMC_materials_mtoon", "shadingToonyFactor", 0.9f)
MESHKILN_PARAMETER(35, rimColor, vec3f, "VRMC_materials_mtoon", "parametricRimColorFactor", 0, 0, 0)
MESHKILN_PARAMETER(36, rimPower, float, "VRMC_materials_mtoon", "parametricRimFresnelPowerFactor", 5)
MESHKILN_PARAMETER(37, rimLift, float, "VRMC_materials_mtoon", "parametricRimLiftFactor", 0)

// Maps, with the space of their red, green and blue. Alpha is always linear.
MESHKILN_MAP(0, BaseColor, Srgb, "", "pbrMetallicRoughness/baseColorTexture")
MESHKILN_MAP(1, MetallicRoughness, Linear, "", "pbrMetallicRoughness/metallicRoughnessTexture")
MESHKILN_MAP(2, Normal, Tangent, "", "normalTexture")
MESHKILN_MAP(3, Occlusion, Linear, "", "occlusionTexture")
MESHKILN_MAP(4, Emissive, Srgb, "", "emissiveTexture")
MESHKILN_MAP(5, Specular, Linear, "KHR_materials_specular", "specularTexture")
MESHKILN_MAP(6, SpecularColor, Srgb, "KHR_materials_specular", "specularColorTexture")
MESHKILN_MAP(7, Clearcoat, Linear, "KHR_materials_clearcoat", "clearcoatTexture")
MESHKILN_MAP(8, ClearcoatRoughness, Linear, "KHR_materials_clearcoat", "clearcoatRoughnessTexture")
MESHKILN_MAP(9, ClearcoatNormal, Tangent, "KHR_materials_clearcoat", "clearcoatNormalTexture")
MESHKILN_MAP(10, SheenColor, Srgb, "KHR_materials_sheen", "sheenColorTexture")
MESHKILN_MAP(11, SheenRoughness, Linear, "KHR_materials_sheen", "sheenRoughnessTexture")
MESHKILN_MAP(12, Transmission, Linear, "KHR_materials_transmission", "transmissionTexture")
MESHKILN_MAP(13, Thickness, Linear, "KHR_materials_volume", "thicknessTexture")
// Looked up by the normal in view space.
MESHKILN_MAP(14, Sphere, Srgb, "", "")
// A ramp from lit, at the top, to shaded.
MESHKILN_MAP(15, Toon, Srgb, "", "")
MESHKILN_MAP(16, Anisotropy, Tangent, "KHR_materials_anisotropy", "anisotropyTexture")
MESHKILN_MAP(17, Iridescence, Linear, "KHR_materials_iridescence", "iridescenceTexture")
MESHKILN_MAP(18, FilmThickness, Linear, "KHR_materials_iridescence", "iridescenceThicknessTexture")
MESHKILN_MAP(19, DiffuseTransmission, Linear, "KHR_materials_diffuse_transmission", "diffuseTransmissionTexture")
MESHKILN_MAP(20, DiffuseTransmissionColor, Srgb, "KHR_materials_diffuse_transmission", "diffuseTransmissionColorTexture")
MESHKILN_MAP(21, ShadeColor, Srgb, "VRMC_materials_mtoon", "shadeMultiplyTexture")

// The channels of a map that multiply a parameter.
MESHKILN_PAIR(baseColor, BaseColor, "rgba")
MESHKILN_PAIR(metallic, MetallicRoughness, "b")
MESHKILN_PAIR(roughness, MetallicRoughness, "g")
MESHKILN_PAIR(emissive, Emissive, "rgb")
MESHKILN_PAIR(specular, Specular, "a")
MESHKILN_PAIR(specularColor, SpecularColor, "rgb")
MESHKILN_PAIR(clearcoat, Clearcoat, "r")
MESHKILN_PAIR(clearcoatRoughness, ClearcoatRoughness, "g")
MESHKILN_PAIR(sheenColor, SheenColor, "rgb")
MESHKILN_PAIR(sheenRoughness, SheenRoughness, "a")
MESHKILN_PAIR(transmission, Transmission, "r")
MESHKILN_PAIR(thickness, Thickness, "g")
MESHKILN_PAIR(anisotropy, Anisotropy, "b")
MESHKILN_PAIR(iridescence, Iridescence, "r")
MESHKILN_PAIR(diffuseTransmission, DiffuseTransmission, "a")
MESHKILN_PAIR(diffuseTransmissionColor, DiffuseTransmissionColor, "rgb")
MESHKILN_PAIR(shadeColor, ShadeColor, "rgb")

#undef MESHKILN_SURFACE_PARAMETER
#undef MESHKILN_PARAMETER
#undef MESHKILN_MAP
#undef MESHKILN_PAIR
