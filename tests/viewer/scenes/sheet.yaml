# A sheet at rest that faces the camera. Particle 40 is in the middle of the window.
gravity: [0, 0, 0]
viscosity: 0.02
camera: {position: [0.5, 0.5, 3], target: [0.5, 0.5, 0], fov: 40}
cloth:
  - grid: {count: [9, 9], size: [1, 1], u: [1, 0, 0], v: [0, 1, 0]}
    springs: {density: 0.2, structural: 100, shear: 10, bend: 1}
