// Codes for glTF, with the Khronos validator's names and severities: CODE(name, severity, handling, meaning, remedy).

// The GLB container
CODE(GLB_CHUNK_LENGTH_UNALIGNED, Error, Warn, "A chunk's length is not a multiple of 4", "Pad the chunk")
CODE(GLB_CHUNK_TOO_BIG, Error, Refuse, "A chunk passes the length that the header gives", "Export the model again")
CODE(GLB_DUPLICATE_CHUNK, Error, Refuse, "There is a second JSON or BIN chunk", "Export the model again")
CODE(GLB_EMPTY_BIN_CHUNK, Info, Ignore, "The BIN chunk is empty", "Leave the chunk out")
CODE(GLB_EMPTY_CHUNK, Error, Refuse, "The JSON chunk is empty", "Export the model again")
CODE(GLB_EXTRA_DATA, Warning, Ignore, "Bytes follow the length that the header gives", "Cut the file to that length")
CODE(GLB_INVALID_MAGIC, Error, Refuse, "The file does not start as a GLB does",
     "Check that the extension suits the content")
CODE(GLB_INVALID_VERSION, Error, Refuse, "The container's version is not 2", "Export the model as glTF 2.0")
CODE(GLB_LENGTH_MISMATCH, Error, Warn, "The header's length is not that of the chunks", "Export the model again")
CODE(GLB_LENGTH_TOO_SMALL, Error, Refuse, "The header's length leaves no room for a chunk", "Export the model again")
CODE(GLB_UNEXPECTED_BIN_CHUNK, Error, Warn, "The BIN chunk is not the second", "Put it straight after the JSON chunk")
CODE(GLB_UNEXPECTED_END_OF_CHUNK_DATA, Error, Refuse, "The file ends inside a chunk", "Copy or download the file again")
CODE(GLB_UNEXPECTED_END_OF_CHUNK_HEADER, Error, Refuse, "The file ends inside a chunk's header",
     "Copy or download the file again")
CODE(GLB_UNEXPECTED_END_OF_HEADER, Error, Refuse, "The file ends inside its header", "Copy or download the file again")
CODE(GLB_UNEXPECTED_FIRST_CHUNK, Error, Refuse, "The first chunk is not JSON", "Export the model again")
CODE(GLB_UNKNOWN_CHUNK_TYPE, Warning, Ignore, "A chunk is neither JSON nor BIN",
     "Remove it unless an extension needs it")

// Text, URIs, buffers and views
CODE(INVALID_JSON, Error, Refuse, "The text is not JSON in UTF-8 without a byte order mark",
     "Correct the text, or export the model again")
CODE(TYPE_MISMATCH, Error, Refuse, "A value has the wrong JSON type", "Write it as the specification says")
CODE(INVALID_URI, Error, Ignore, "A URI is malformed", "Escape it, or encode the data again")
CODE(NON_RELATIVE_URI, Warning, Ignore, "A URI is absolute or names another host",
     "Put the file beside the model and name it by a relative path")
CODE(URI_GLB, Info, Ignore, "A GLB depends on a URI", "Store the data in the BIN chunk")
CODE(DATA_URI_GLB, Warning, Ignore, "A GLB holds a data URI", "Store the data in the BIN chunk")
CODE(BUFFER_DATA_URI_MIME_TYPE_INVALID, Error, Warn, "A buffer's data URI has the wrong media type",
     "Use application/octet-stream")
CODE(BUFFER_MISSING_GLB_DATA, Error, Refuse, "The first buffer needs a BIN chunk, and there is none",
     "Export the model again")
CODE(BUFFER_BYTE_LENGTH_MISMATCH, Error, Refuse, "A buffer's data is shorter than its byteLength",
     "Copy or download the file again")
CODE(BUFFER_GLB_CHUNK_TOO_BIG, Warning, Ignore, "The BIN chunk has more than 3 bytes of padding",
     "Trim the chunk, or correct byteLength")
CODE(BUFFER_VIEW_TOO_LONG, Error, Refuse, "A view passes the end of its buffer", "Export the model again")
CODE(BUFFER_VIEW_INVALID_BYTE_STRIDE, Error, Refuse, "A view of indices or sparse data has a stride",
     "Remove byteStride")
CODE(ACCESSOR_OFFSET_ALIGNMENT, Error, Warn, "An accessor's offset is not a multiple of its component size",
     "Align the data")
CODE(ACCESSOR_TOTAL_OFFSET_ALIGNMENT, Error, Warn,
     "An accessor's place in its buffer is not a multiple of its component size", "Align the view")
CODE(ACCESSOR_TOO_LONG, Error, Refuse, "An accessor passes the end of its view", "Correct its count or offset")
CODE(ACCESSOR_SMALL_BYTESTRIDE, Error, Refuse, "A view's stride is less than its accessor's element",
     "Correct byteStride")
CODE(ACCESSOR_SPARSE_COUNT_OUT_OF_RANGE, Error, Refuse, "A sparse accessor replaces more elements than it has",
     "Correct the count")
CODE(ACCESSOR_SPARSE_INDEX_OOB, Error, Refuse, "A sparse index names no element", "Export the model again")
CODE(ACCESSOR_SPARSE_INDICES_NON_INCREASING, Error, Warn, "Sparse indices do not ascend",
     "Sort them and remove repeats")
CODE(MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT, Error, Refuse, "Attributes that belong together differ in length",
     "Export the model again")

// JSON structure
CODE(ARRAY_LENGTH_NOT_IN_LIST, Error, Refuse, "An array has the wrong length", "Write it as the specification says")
CODE(ARRAY_TYPE_MISMATCH, Error, Refuse, "An array holds a value of the wrong JSON type",
     "Write it as the specification says")
CODE(DUPLICATE_ELEMENTS, Error, Ignore, "A list holds the same entry twice", "Remove the repeat")
CODE(EMPTY_ENTITY, Error, Ignore, "An array or object that must hold something is empty", "Leave the property out")
CODE(INVALID_INDEX, Error, Refuse, "An index is not a whole number from 0 up", "Correct it, or leave the property out")
CODE(NON_OBJECT_EXTRAS, Info, Ignore, "extras is not an object, so some tools will drop it", "Wrap it in an object")
CODE(ONE_OF_MISMATCH, Error, Warn, "An object needs exactly one of two properties", "Give it one of them")
CODE(PATTERN_MISMATCH, Error, Refuse, "A string is not of the required form", "Write it as the specification says")
CODE(UNDEFINED_PROPERTY, Error, Refuse, "A required property is missing", "Add it")
CODE(UNEXPECTED_PROPERTY, Warning, Ignore, "A property is not part of glTF",
     "Correct its spelling, or move it into extras")
CODE(UNRESOLVED_REFERENCE, Error, Refuse, "An index names nothing", "Correct the index, or export the model again")
CODE(UNSATISFIED_DEPENDENCY, Error, Warn, "A property needs another that is missing",
     "Add the other, or remove this one")
CODE(UNUSED_OBJECT, Info, Ignore, "Nothing uses an object or attribute", "Remove it to save space")
CODE(VALUE_MULTIPLE_OF, Error, Warn, "A stride is not a multiple of 4", "Pad the elements")
CODE(VALUE_NOT_IN_LIST, Warning, Warn, "A value is none of those that glTF defines", "Use one of the listed values")
CODE(VALUE_NOT_IN_RANGE, Error, Warn, "A number is out of range", "Bring it into the range")
CODE(EXTRA_PROPERTY, Info, Ignore, "A property has no effect on this object", "Remove it")

// Version and extensions
CODE(ASSET_MIN_VERSION_GREATER_THAN_VERSION, Error, Warn, "minVersion is later than version", "Correct one of them")
CODE(UNKNOWN_ASSET_MAJOR_VERSION, Error, Refuse, "The file is not glTF 2", "Export the model as glTF 2.0")
CODE(UNKNOWN_ASSET_MINOR_VERSION, Warning, Warn, "The file is of a later glTF than 2.0", "Export the model as glTF 2.0")
CODE(INCOMPLETE_EXTENSION_SUPPORT, Info, Ignore, "An extension is checked only in part", "Test its effect in a viewer")
CODE(INVALID_EXTENSION_NAME_FORMAT, Warning, Ignore, "An extension's name is not of the form PREFIX_name", "Rename it")
CODE(MULTIPLE_EXTENSIONS, Warning, Ignore, "An extension that replaces the material model is combined with others",
     "Keep one of them")
CODE(NON_REQUIRED_EXTENSION, Error, Ignore, "An extension that cannot be optional is not required",
     "Add it to extensionsRequired")
CODE(UNDECLARED_EXTENSION, Error, Warn, "An extension is used but not declared", "Add it to extensionsUsed")
CODE(UNEXPECTED_EXTENSION_OBJECT, Error, Warn, "An extension is on an object to which it does not apply",
     "Move or remove it")
CODE(UNSUPPORTED_EXTENSION, Info, Ignore, "An optional extension is unknown, and so is neither checked nor used",
     "Remove it unless another tool needs it")
CODE(UNUSED_EXTENSION_REQUIRED, Error, Ignore, "A required extension is not declared as used",
     "Add it to extensionsUsed")
CODE(REQUIRED_EXTENSION_UNKNOWN, Error, Refuse, "The model requires an extension that meshkiln does not know",
     "Export the model without it")
CODE(COMPRESSED_DATA_INVALID, Error, Refuse, "Draco or meshopt data cannot be decoded",
     "Compress the model again, or export it uncompressed")

// Accessors and their data
CODE(ACCESSOR_MATRIX_ALIGNMENT, Error, Warn, "Matrices do not start at a multiple of 4 bytes", "Align the data")
CODE(ACCESSOR_NORMALIZED_INVALID, Error, Warn, "32-bit components are marked as normalized", "Remove normalized")
CODE(ACCESSOR_USAGE_OVERRIDE, Error, Ignore, "One accessor serves two purposes", "Give each purpose its own accessor")
CODE(BUFFER_VIEW_TARGET_MISSING, Hint, Ignore, "A view of vertices or indices has no target",
     "Set target to 34962 for vertices or 34963 for indices")
CODE(BUFFER_VIEW_TARGET_OVERRIDE, Error, Ignore, "One view holds two kinds of data", "Give each kind its own view")
CODE(BUFFER_VIEW_TOO_BIG_BYTE_STRIDE, Error, Ignore, "A view's stride passes its length", "Correct byteStride")
CODE(INVALID_GL_VALUE, Error, Ignore, "A bound does not fit the accessor's component type",
     "Give bounds as stored, not normalized")
CODE(ACCESSOR_MAX_MISMATCH, Error, Ignore, "The declared maximum is not the data's", "Write the measured value")
CODE(ACCESSOR_MIN_MISMATCH, Error, Ignore, "The declared minimum is not the data's", "Write the measured value")
CODE(ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND, Error, Ignore, "Data lies above the declared maximum", "Correct max")
CODE(ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND, Error, Ignore, "Data lies below the declared minimum", "Correct min")
CODE(ACCESSOR_INVALID_FLOAT, Error, Refuse, "Data holds NaN or an infinity",
     "Mend the source model and export it again")
CODE(ACCESSOR_INDEX_OOB, Error, Refuse, "An index names no vertex", "Export the model again")
CODE(ACCESSOR_INDEX_PRIMITIVE_RESTART, Error, Ignore,
     "An index is its type's largest value, which GPUs take as a restart", "Use wider indices")
CODE(ACCESSOR_INDEX_TRIANGLE_DEGENERATE, Info, Ignore, "A triangle names one vertex twice",
     "Remove such triangles to save space")
CODE(ACCESSOR_VECTOR3_NON_UNIT, Error, Warn, "A normal or tangent is not of unit length", "Normalize the vectors")
CODE(ACCESSOR_INVALID_SIGN, Error, Warn, "A tangent's w is neither 1 nor -1", "Generate the tangents again")
CODE(ACCESSOR_NON_CLAMPED, Error, Ignore, "A vertex colour lies outside 0 to 1", "Clamp the colours")
CODE(ACCESSOR_JOINTS_INDEX_DUPLICATE, Error, Ignore, "A vertex names one joint twice", "Add the two weights together")
CODE(ACCESSOR_JOINTS_INDEX_OOB, Error, Refuse, "A vertex names a joint that its skin lacks",
     "Bind the mesh to the skin again")
CODE(ACCESSOR_JOINTS_USED_ZERO_WEIGHT, Warning, Ignore, "A vertex names a joint with a weight of 0",
     "Write joint 0 for unused influences")
CODE(ACCESSOR_WEIGHTS_NEGATIVE, Error, Warn, "A skin weight is negative", "Paint the weights again")
CODE(ACCESSOR_WEIGHTS_NON_NORMALIZED, Error, Warn, "A vertex's weights do not sum to 1",
     "Normalize the weights when exporting")
CODE(ACCESSOR_INVALID_IBM, Error, Warn, "An inverse bind matrix's last row is not 0, 0, 0, 1", "Export the model again")
CODE(ACCESSOR_ANIMATION_INPUT_NEGATIVE, Error, Warn, "A key lies before time 0", "Shift the clip to start at 0")
CODE(ACCESSOR_ANIMATION_INPUT_NON_INCREASING, Error, Warn, "Key times do not ascend",
     "Sort the keys and remove repeats")
CODE(ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION, Error, Warn, "A rotation key is not of unit length",
     "Normalize the keys")

// Meshes
CODE(MESH_INVALID_WEIGHTS_COUNT, Error, Warn, "A mesh's weights differ in number from its morph targets",
     "Give one weight for each target")
CODE(MESH_PRIMITIVES_UNEQUAL_TARGETS_COUNT, Error, Refuse,
     "A mesh's primitives differ in their number of morph targets", "Give each the same targets")
CODE(MESH_PRIMITIVE_ACCESSOR_UNALIGNED, Error, Ignore, "Vertex data does not start at multiples of 4 bytes",
     "Pad the elements and set byteStride")
CODE(MESH_PRIMITIVE_ACCESSOR_WITHOUT_BYTESTRIDE, Error, Ignore, "Attributes share a view that has no stride",
     "Set byteStride")
CODE(MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT, Error, Refuse,
     "An attribute has a type that its meaning does not allow", "Use a listed type, or declare KHR_mesh_quantization")
CODE(MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_UNSIGNED_INT, Error, Ignore, "An attribute has 32-bit integer components",
     "Store it as floats or 16-bit integers")
CODE(MESH_PRIMITIVE_GENERATED_TANGENT_SPACE, Warning, Ignore, "A normal map has no tangents, so viewers may differ",
     "Export the model with tangents")
CODE(MESH_PRIMITIVE_NO_TANGENT_SPACE, Error, Ignore, "A material needs tangents that can be neither read nor made",
     "Export the model with normals and tangents")
CODE(MESH_PRIMITIVE_INCOMPATIBLE_MODE, Warning, Warn, "The number of corners does not suit the primitive's mode",
     "Complete or remove the last element")
CODE(MESH_PRIMITIVE_INDEXED_SEMANTIC_CONTINUITY, Error, Warn, "Numbered attributes do not run from 0 without a gap",
     "Number them again")
CODE(MESH_PRIMITIVE_INDICES_ACCESSOR_INVALID_FORMAT, Error, Refuse, "Indices are not unsigned scalars",
     "Store them as unsigned integers")
CODE(MESH_PRIMITIVE_INDICES_ACCESSOR_WITH_BYTESTRIDE, Error, Warn, "A view of indices has a stride",
     "Remove byteStride")
CODE(MESH_PRIMITIVE_INVALID_ATTRIBUTE, Error, Ignore, "An attribute's name is not part of glTF",
     "Start a name of your own with an underscore")
CODE(MESH_PRIMITIVE_JOINTS_WEIGHTS_MISMATCH, Error, Refuse, "Sets of joints and of weights differ in number",
     "Export the model again")
CODE(MESH_PRIMITIVE_MORPH_TARGET_INVALID_ATTRIBUTE_COUNT, Error, Refuse,
     "A morph target differs in length from its primitive", "Export the model again")
CODE(MESH_PRIMITIVE_MORPH_TARGET_NO_BASE_ACCESSOR, Error, Ignore,
     "A morph target changes an attribute that its primitive lacks", "Add the attribute, or remove it from the target")
CODE(MESH_PRIMITIVE_NO_POSITION, Warning, Warn, "A primitive has no positions and is not drawn", "Remove it")
CODE(MESH_PRIMITIVE_POSITION_ACCESSOR_WITHOUT_BOUNDS, Error, Ignore, "Positions have no min and max", "Add them")
CODE(MESH_PRIMITIVE_TANGENT_WITHOUT_NORMAL, Warning, Ignore, "Tangents without normals are ignored",
     "Export normals too")
CODE(MESH_PRIMITIVE_TOO_FEW_TEXCOORDS, Error, Warn, "A texture reads coordinates that the primitive lacks",
     "Unwrap the mesh, or correct texCoord")
CODE(UNUSED_MESH_TANGENT, Info, Ignore, "Tangents are stored, and the material reads none", "Remove them to save space")
CODE(UNUSED_MESH_WEIGHTS, Info, Ignore, "Every node replaces a mesh's morph weights", "Remove the mesh's weights")

// Nodes, scenes and skins
CODE(NODE_EMPTY, Info, Ignore, "A node holds nothing and is no joint", "Remove it unless it marks a place")
CODE(NODE_LOOP, Error, Refuse, "A node is its own ancestor", "Break the loop")
CODE(NODE_MATRIX_DEFAULT, Info, Ignore, "A node's matrix is the identity", "Leave it out")
CODE(NODE_MATRIX_NON_TRS, Error, Ignore, "A node's matrix is not a scale, a rotation and a translation",
     "Apply the transform to the mesh")
CODE(NODE_MATRIX_TRS, Error, Warn, "A node has both a matrix and a translation, rotation or scale",
     "Keep one of the two")
CODE(NODE_PARENT_OVERRIDE, Error, Refuse, "A node has two parents",
     "Give each parent its own node; they can share the mesh")
CODE(NODE_SKINNED_MESH_LOCAL_TRANSFORMS, Warning, Ignore,
     "A node with a skinned mesh has a transform, which is ignored", "Move the skeleton instead")
CODE(NODE_SKINNED_MESH_NON_ROOT, Info, Ignore, "A node with a skinned mesh has a parent", "Make it a root node")
CODE(NODE_SKINNED_MESH_PARENT_TRANSFORMS, Warning, Ignore,
     "A skinned mesh's ancestors have transforms, which do not move it", "Move the skeleton instead")
CODE(NODE_SKINNED_MESH_WITHOUT_SKIN, Warning, Ignore, "A mesh has joints, and its node has no skin",
     "Give the node the skin")
CODE(NODE_SKIN_NO_SCENE, Error, Warn, "A skinned mesh is in a scene that lacks its joints",
     "Add the skeleton to the scene")
CODE(NODE_SKIN_WITH_NON_SKINNED_MESH, Error, Warn, "A node has a skin, and its mesh has no joints",
     "Remove the skin, or bind the mesh to it")
CODE(NODE_WEIGHTS_INVALID, Error, Warn, "A node's weights differ in number from its morph targets",
     "Give one weight for each target")
CODE(ROTATION_NON_UNIT, Error, Warn, "A node's rotation is not of unit length", "Normalize it")
CODE(SCENE_NON_ROOT_NODE, Error, Refuse, "A scene lists a node that has a parent", "List only root nodes")
CODE(INVALID_IBM_ACCESSOR_COUNT, Error, Refuse, "A skin has fewer inverse bind matrices than joints",
     "Export the model again")
CODE(SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE, Error, Warn, "A view of inverse bind matrices has a stride",
     "Remove byteStride")
CODE(SKIN_IBM_INVALID_FORMAT, Error, Refuse, "Inverse bind matrices are not 4x4 floats", "Export the model again")
CODE(SKIN_NO_COMMON_ROOT, Error, Ignore, "A skin's joints have no ancestor in common", "Put them under one node")
CODE(SKIN_SKELETON_INVALID, Error, Ignore, "A skin's skeleton node is not above all of its joints",
     "Correct or remove skeleton")

// Animations
CODE(ANIMATION_CHANNEL_TARGET_NODE_MATRIX, Error, Warn, "An animated node has a matrix",
     "Give it a translation, rotation and scale instead")
CODE(ANIMATION_CHANNEL_TARGET_NODE_SKIN, Warning, Ignore,
     "A channel moves the node of a skinned mesh, which has no effect", "Animate the skeleton instead")
CODE(ANIMATION_CHANNEL_TARGET_NODE_WEIGHTS_NO_MORPHS, Error, Warn,
     "A channel drives the weights of a node without morph targets", "Remove the channel")
CODE(ANIMATION_DUPLICATE_TARGETS, Error, Refuse, "Two channels of a clip drive the same property", "Remove one of them")
CODE(ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE, Error, Warn, "A view of keys has a stride", "Remove byteStride")
CODE(ANIMATION_SAMPLER_INPUT_ACCESSOR_INVALID_FORMAT, Error, Refuse, "Key times are not scalar floats",
     "Export the model again")
CODE(ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS, Error, Ignore, "A cubic curve has one key",
     "Use STEP interpolation")
CODE(ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS, Error, Ignore, "Key times have no min and max", "Add them")
CODE(ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT, Error, Refuse, "Key values do not match the key times in number",
     "Export the model again")
CODE(ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_FORMAT, Error, Refuse,
     "Key values have a type that their property does not allow", "Export the model again")
CODE(KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE, Error, Refuse, "A channel has both a pointer and a node",
     "Remove the node")
CODE(KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_PATH, Error, Refuse,
     "A channel with a pointer has another path than 'pointer'", "Correct the path")

// Images and materials
CODE(IMAGE_BUFFER_VIEW_WITH_BYTESTRIDE, Error, Ignore, "A view of an image has a stride", "Remove byteStride")
CODE(IMAGE_DATA_INVALID, Error, Ignore, "An image's header is damaged", "Save the image again")
CODE(IMAGE_FEATURES_UNSUPPORTED, Warning, Ignore,
     "An image has a colour space, pixel shape or animation that glTF ignores", "Save it as plain sRGB")
CODE(IMAGE_MIME_TYPE_INVALID, Error, Ignore, "An image's data is not of its declared type", "Correct mimeType")
CODE(IMAGE_NON_ENABLED_MIME_TYPE, Error, Ignore, "An image's format needs an extension that is not declared",
     "Declare it, or use PNG or JPEG")
CODE(IMAGE_NPOT_DIMENSIONS, Info, Ignore, "An image's sides are not powers of two",
     "Resize it if the target needs that")
CODE(IMAGE_UNEXPECTED_EOS, Error, Ignore, "An image ends inside its header", "Copy or download the file again")
CODE(IMAGE_UNRECOGNIZED_FORMAT, Warning, Ignore, "An image is of no format that glTF allows", "Save it as PNG or JPEG")
CODE(TEXTURE_INVALID_IMAGE_MIME_TYPE, Error, Ignore,
     "A texture's source is of a format that belongs to another property", "Name it in its own extension")
CODE(MATERIAL_ALPHA_CUTOFF_INVALID_MODE, Warning, Ignore, "alphaCutoff has no effect outside the MASK mode",
     "Remove it, or set alphaMode")
CODE(KHR_MATERIALS_ANISOTROPY_ANISOTROPY_TEXTURE_TEXCOORD, Warning, Ignore,
     "The anisotropy and normal textures read different coordinates", "Use one set")
CODE(KHR_MATERIALS_CLEARCOAT_CLEARCOAT_NORMAL_TEXTURE_TEXCOORD, Warning, Ignore,
     "The two normal textures read different coordinates", "Use one set")
CODE(KHR_MATERIALS_DISPERSION_NO_VOLUME, Warning, Ignore, "Dispersion has no effect without a volume",
     "Add KHR_materials_volume")
CODE(KHR_MATERIALS_EMISSIVE_STRENGTH_ZERO_FACTOR, Warning, Ignore,
     "Emissive strength has no effect on a black emissive factor", "Set emissiveFactor")
CODE(KHR_MATERIALS_IRIDESCENCE_THICKNESS_RANGE_WITHOUT_TEXTURE, Info, Ignore,
     "The least film thickness has no effect without a texture", "Remove it")
CODE(KHR_MATERIALS_IRIDESCENCE_THICKNESS_TEXTURE_UNUSED, Info, Ignore,
     "A thickness texture has no effect on a film of one thickness", "Remove it")
CODE(KHR_MATERIALS_VARIANTS_NON_UNIQUE_VARIANT, Error, Refuse, "A primitive has two materials for one variant",
     "Remove one mapping")
CODE(KHR_MATERIALS_VOLUME_DOUBLE_SIDED, Warning, Ignore, "A material with a volume is double-sided",
     "Make it single-sided")
CODE(KHR_MATERIALS_VOLUME_NO_TRANSMISSION, Warning, Ignore, "A volume has no effect without transmission",
     "Add KHR_materials_transmission")

// Cameras and lights
CODE(CAMERA_XMAG_YMAG_NEGATIVE, Warning, Ignore, "An orthographic camera's extent is negative", "Make it positive")
CODE(CAMERA_XMAG_YMAG_ZERO, Error, Warn, "An orthographic camera's extent is 0",
     "Give it the half width and half height of the view")
CODE(CAMERA_YFOV_GEQUAL_PI, Warning, Ignore, "A field of view is half a turn or more", "Give it in radians")
CODE(CAMERA_ZFAR_LEQUAL_ZNEAR, Error, Warn, "A camera's far plane is not beyond its near plane", "Correct zfar")
CODE(KHR_LIGHTS_PUNCTUAL_LIGHT_SPOT_ANGLES, Error, Warn, "A spot light's outer cone is not wider than its inner one",
     "Widen outerConeAngle")
