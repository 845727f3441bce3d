# Three balls leave one muzzle. Watch drag cut the lighter ones short, and drop them more steeply.
dimensions: 2
viscosity: 0.5
walls: {size: [100, 40], top: false}
simulation: {integrator: rk4, dt: 1/60, time: 5}
particles:
  - &ball {position: [2, 2], velocity: [20, 24], mass: 1, elasticity: 0}
  - {<<: *ball, mass: 3}
  - {<<: *ball, mass: 20}
