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

// Content
CODE(TRACK_WITHOUT_EFFECT, Warning, Ignore, "An animation track drives nothing that is drawn", "Delete the track, or bind it to a node")
