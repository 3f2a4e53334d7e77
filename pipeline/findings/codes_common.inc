// Codes for every format: CODE(name, severity, handling, meaning, remedy).

// Reading
CODE(IO_ERROR, Error, Refuse, "A model or a file that it names cannot be read",
     "Restore the file, or name its folder with --search-path")
CODE(FORMAT_UNKNOWN, Error, Refuse, "The file is of no format that meshkiln reads", "Export the model as glTF")
CODE(MODEL_INVALID, Error, Refuse, "The model is damaged or contradicts itself", "Export the model again")
CODE(BLOB_INVALID, Error, Refuse, "A .mkb blob is damaged or cut short", "Convert the model again")
CODE(BLOB_VERSION_NEWER, Error, Refuse, "A .mkb blob has a newer format than this meshkiln reads",
     "Update meshkiln, or convert the model again with this one")
CODE(LIMIT_EXCEEDED, Error, Refuse, "The input passes one of the limits that guard time and memory",
     "If the file is trusted, raise the limit with --limit NAME=VALUE")
CODE(DATA_UNAVAILABLE, Warning, Refuse, "Data that the model needs is absent or in a form that meshkiln cannot read",
     "Export the model with all of its data")
CODE(FEATURE_DROPPED, Info, Warn, "The model uses something that meshkiln leaves out of pictures and headers",
     "Bake the effect into the model if it matters")
CODE(PATH_NOT_PORTABLE, Warning, Warn, "A side file's path will not work on every system",
     "Write the path relative to the model, with forward slashes and the file's own letter case")
CODE(TEXTURE_UNREADABLE, Error, Refuse, "A texture that a material uses is missing or cannot be decoded",
     "Replace the image, or go on without it with --allow-missing-textures")
CODE(TEXTURE_FORMAT_UNSUPPORTED, Warning, Refuse, "A texture is in a format that meshkiln measures but does not decode",
     "Add a PNG or JPEG fallback, or go on without it with --allow-missing-textures")
CODE(POSE_APPROXIMATED, Warning, Warn, "The model moves by a feature that meshkiln does not evaluate",
     "Bake the motion to joints and morphs with linear skinning when exporting")
CODE(JOINT_WITHOUT_NODE, Error, Warn, "A skin has a joint that names no node, so its weights are dropped",
     "Export the whole skeleton with the mesh")
CODE(MATERIAL_LIBRARY_MISSING, Warning, Warn, "The file that holds a model's materials cannot be read, so they are grey",
     "Restore the file, or name its folder with --search-path")
CODE(TICK_RATE_ASSUMED, Warning, Warn, "The file does not say how fast its clips play", "Give the rate with --tick-rate")
CODE(DATA_SKIPPED, Warning, Warn, "The importer passed over a part of the file that it could not read",
     "Check the picture, or export the model again")
CODE(DATA_REPAIRED, Warning, Warn, "The file breaks its format's rules in a way that meshkiln mends",
     "Export the model again, since other programs may refuse it")
CODE(MOTION_UNUSABLE, Error, Refuse, "A --motion file cannot be read, or moves none of the model's nodes",
     "Export the motion from the model's skeleton, with the same joint names")
CODE(MOTION_TRACK_UNBOUND, Warning, Warn, "A --motion file animates nodes that the model lacks",
     "Give the joints the same names in both files")

CODE(PHYSICS_OFF, Info, Warn, "The model has rigid bodies or spring bones, which stay still",
     "Simulate them with --physics on")

// Content
CODE(TRACK_WITHOUT_EFFECT, Warning, Ignore, "An animation track drives nothing that is drawn",
     "Delete the track, or bind it to a node")
CODE(TRIANGLE_WITHOUT_AREA, Info, Ignore, "A triangle's corners lie on one line", "Remove such triangles to save space")
CODE(VERTEX_UNUSED, Info, Ignore, "No index names a vertex", 
     "Remove loose vertices, or convert with --weld")
CODE(MATERIAL_INVISIBLE, Warning, Ignore, "A material in use is wholly transparent",
     "Raise its alpha, or remove what it covers")
CODE(SCENE_EMPTY, Warning, Ignore, "The default scene draws nothing", "Add the meshes to the scene")
CODE(SIZE_IMPLAUSIBLE, Warning, Ignore, "The model is over a kilometre or under a millimetre across",
     "Export it in metres, or give its unit with --unit-scale")

// Budgets
CODE(BUDGET_VERTICES_PER_PRIMITIVE, Error, Ignore, "A primitive has more vertices than the profile allows",
     "Simplify the mesh, or split it by converting with --max-vertices")
CODE(BUDGET_INDICES_PER_PRIMITIVE, Error, Ignore, "A primitive has more indices than the profile allows",
     "Simplify the mesh, or split it by converting with --max-indices")
CODE(BUDGET_TRIANGLES, Error, Ignore, "A scene draws more triangles than the profile allows", 
     "Simplify the meshes, or convert with --simplify")
CODE(BUDGET_DRAW_CALLS, Error, Ignore, "A scene draws more primitives than the profile allows",
     "Join meshes that share a material, or convert with --merge")
CODE(BUDGET_MATERIALS, Error, Ignore, "The model has more materials than the profile allows", "Merge materials")
CODE(BUDGET_NODE_DEPTH, Error, Ignore, "Nodes nest deeper than the profile allows", 
     "Flatten the hierarchy, or convert with --max-depth")
CODE(BUDGET_JOINTS, Error, Ignore, "A skin has more joints than the profile allows", 
     "Export only deforming joints, or convert with --max-joints-per-draw")
CODE(BUDGET_INFLUENCES, Error, Ignore, "More joints move a vertex than the profile allows",
     "Limit the influences when exporting, or convert with --max-influences")
CODE(BUDGET_MORPH_TARGETS, Error, Ignore, "A mesh has more morph targets than the profile allows",
     "Remove unused targets")
CODE(BUDGET_TEXTURE_SIZE, Error, Ignore, "A texture's side is longer than the profile allows",
     "Shrink the image, or convert with --max-texture-size")
CODE(BUDGET_POWER_OF_TWO, Error, Ignore, "A texture's sides are not powers of two, as the profile asks",
     "Resize the image, or convert with --power-of-two")
CODE(BUDGET_TEXTURE_MEMORY, Error, Ignore, "The textures take more GPU memory than the profile allows",
     "Shrink the images, or convert with --max-texture-size")
CODE(BUDGET_FILE_SIZE, Error, Ignore, "The model and its side files are larger than the profile allows",
     "Shrink the textures, or compress the meshes")
CODE(BUDGET_FLASH, Error, Ignore, "The baked model is larger than the profile allows",
     "Convert with --compact or --fit SIZE")
CODE(BUDGET_RAM, Error, Ignore, "Posing the baked model takes more RAM than the profile allows",
     "Remove nodes, joints or morph targets")
CODE(BUDGET_UNMEASURED, Error, Ignore, "A profile has budgets, and the model cannot be read to measure them",
     "Mend what the other findings name")
