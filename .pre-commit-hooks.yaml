- id: meshkiln-validate
  name: meshkiln validate
  description: Check 3D models against their format's rules and a profile's budgets. Needs meshkiln on the PATH.
  entry: meshkiln validate
  language: system
  files: (?i)\.(gltf|glb|vrm|fbx|x|dae|obj|stl|ply|3ds|pmd|pmx)$
  require_serial: true
