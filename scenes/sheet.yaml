# A small, soft, damped sheet. Watch each explicit method swing it in real time.
viscosity: 0.002
simulation: {integrator: symplectic-euler, dt: 1/2400, time: 5}
cloth:
  - grid: {count: [10, 10], size: [1, 1]}
    springs: {density: 0.2, structural: 60, shear: 3, bend: 0.3, damping: 0.002}
    pins:
      - corners: [0, 1]
