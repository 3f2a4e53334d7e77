- id: meshkiln-validate
  name: meshkiln validate
  description: Check changed 3D models, and those that use a changed texture or buffer, against their format's rules and a profile's budgets.
  entry: scripts/pre-commit-hook
  language: script
  files: (?i)\.(gltf|glb|vrm|fbx|x|dae|obj|stl|ply|3mf|3ds|amf|off|pmd|pmx|mkb|bin|mtl|png|jpe?g|webp|ktx2|dds|tga|bmp|tiff?|sph|spa)$
  require_serial: true
