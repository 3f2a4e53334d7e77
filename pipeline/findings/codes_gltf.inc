// Codes for glTF, with the Khronos validator's names and severities: CODE(name, severity, handling, meaning, remedy).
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
