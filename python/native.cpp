// meshkiln/api.hpp for meshkiln/__init__.py. Arrays come through the buffer protocol, so no version of NumPy matters.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>
#include <optional>
#include <string_view>

#include "meshkiln/api.hpp"

namespace py = pybind11;

namespace meshkiln::api {
namespace {

/// Names in models, and of files, need not be UTF-8.
py::object decoded(const std::string& text) { return py::bytes(text).attr("decode")("utf-8", "replace"); }

py::list decoded(const std::vector<std::string>& names) {
  py::list list;
  for (const std::string& name : names) list.append(decoded(name));
  return list;
}

py::dict decoded(const std::map<uint32_t, std::string>& names) {
  py::dict dict;
  for (const auto& [id, name] : names) dict[py::int_(id)] = decoded(name);
  return dict;
}

py::tuple fieldsOf(const Diagnostic& diagnostic) {
  return py::make_tuple(diagnostic.code, nameOf(diagnostic.severity), decoded(diagnostic.file),
                        decoded(diagnostic.pointer), decoded(diagnostic.message), decoded(diagnostic.remedy),
                        diagnostic.count, decoded(describe(diagnostic)));
}

/// Runs `work(warn)` without the GIL, and then hands Python the warnings and any failure.
template <class Work>
void runUnlocked(const Work& work) {
  std::mutex mutex;
  std::vector<Diagnostic> warnings;
  std::optional<Error> failure;
  try {
    const py::gil_scoped_release unlocked;
    work([&](const Diagnostic& warning) {
      const std::scoped_lock lock(mutex);
      warnings.push_back(warning);
    });
  } catch (const Error& error) {
    failure = error;
  }
  const py::module_ package = py::module_::import("meshkiln");
  for (const Diagnostic& warning : warnings) package.attr("_warn")(fieldsOf(warning));
  if (failure) package.attr("_fail")(static_cast<int>(failure->fault()), fieldsOf(failure->diagnostic()));
}

/// Holds the arrays of some passes, each with a picture in each step of its first axis.
class Arrays {
 public:
  explicit Arrays(const std::map<std::string, py::buffer>& arrays) {
    for (const auto& [name, array] : arrays) views_.emplace(name, array.request(/*writable=*/true));
  }

  Planes planesOf(size_t picture) const {
    return {plane<uint8_t>("color", picture),       plane<float>("albedo", picture),
            plane<float>("depth", picture),         plane<float>("normal", picture),
            plane<float>("camera-normal", picture), plane<float>("position", picture),
            plane<uint8_t>("mask", picture),        plane<uint32_t>("object-id", picture),
            plane<uint32_t>("material-id", picture)};
  }

 private:
  template <class Value>
  std::span<Value> plane(const std::string& name, size_t picture) const {
    const auto found = views_.find(name);
    if (found == views_.end()) return {};
    const py::buffer_info& view = found->second;
    if (view.format != py::format_descriptor<Value>::format() || PyBuffer_IsContiguous(view.view(), 'C') == 0 ||
        view.ndim < 1 || picture >= static_cast<size_t>(view.shape[0]))
      throw py::value_error("the array for " + name + " has another type or shape, or is not contiguous");
    const auto values = static_cast<size_t>(view.size / view.shape[0]);
    return {static_cast<Value*>(view.ptr) + picture * values, values};
  }

  std::map<std::string, py::buffer_info> views_;
};

void definePictures(py::module_& module) {
  py::class_<Pictures>(module, "Pictures")
      .def("size", &Pictures::size)
      .def("width", &Pictures::width)
      .def("height", &Pictures::height)
      .def("offset", &Pictures::offset)
      .def("scale", &Pictures::scale)
      .def("describe",
           [](const Pictures& pictures, size_t index) {
             const Picture picture = pictures.describe(index);
             return py::make_tuple(decoded(picture.variant), decoded(picture.clip), decoded(picture.view),
                                   picture.frame, picture.seconds, picture.worldFromCamera, picture.focalLength,
                                   picture.orthographic);
           })
      .def("draw", [](const Pictures& pictures, const std::map<std::string, py::buffer>& buffers) {
        const Arrays arrays(buffers);
        std::vector<Planes> planes;
        for (size_t i = 0; i < pictures.size(); ++i) planes.push_back(arrays.planesOf(i));
        runUnlocked([&](const DiagnosticSink&) { pictures.draw(planes); });
      });
}

void defineModel(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def("clips", [](const Model& model) { return decoded(model.clips()); })
      .def("variants", [](const Model& model) { return decoded(model.variants()); })
      .def("object_names", [](const Model& model) { return decoded(model.objectNames()); })
      .def("material_names", [](const Model& model) { return decoded(model.materialNames()); })
      .def("pictures", [](const Model& model, const Options& options) {
        Pictures pictures;
        runUnlocked([&](const DiagnosticSink& warn) { pictures = model.pictures(options, warn); });
        return pictures;
      });
  module.def("load", [](const std::string& name, const std::optional<py::bytes>& bytes, const Options& options) {
    const std::string_view data = bytes ? std::string_view(*bytes) : "";
    const std::span contents(reinterpret_cast<const uint8_t*>(data.data()), data.size());
    Model model;
    runUnlocked([&](const DiagnosticSink& warn) {
      model = bytes ? Model::load(contents, name, options, warn) : Model::load(name, options, warn);
    });
    return model;
  });
}

void defineTasks(py::module_& module) {
  module.def("version", version);
  module.def("validate", [](const std::string& input, const Options& options) {
    std::vector<Diagnostic> findings;
    runUnlocked([&](const DiagnosticSink&) { findings = validate(input, options); });
    py::list list;
    for (const Diagnostic& finding : findings) list.append(fieldsOf(finding));
    return list;
  });
  module.def("convert", [](const std::string& input, const std::string& output, const Options& options) {
    runUnlocked([&](const DiagnosticSink& warn) { convert(input, output, options, warn); });
  });
  module.def("options", [](const std::string& task) {
    const std::map<std::string, Task> tasks = {
        {"load", Task::Load}, {"render", Task::Render}, {"validate", Task::Validate}, {"convert", Task::Convert}};
    py::list list;
    for (const OptionInfo& option : optionsOf(tasks.at(task)))
      list.append(py::make_tuple(option.name, option.type, option.choices, option.repeatable));
    return list;
  });
}

}  // namespace
}  // namespace meshkiln::api

PYBIND11_MODULE(_native, module) {
  meshkiln::api::definePictures(module);
  meshkiln::api::defineModel(module);
  meshkiln::api::defineTasks(module);
}
