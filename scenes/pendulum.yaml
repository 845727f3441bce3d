# A bob on a springy rod. Watch the rod stretch at the foot of each swing, and ring at a long step.
dimensions: 2
viscosity: 0.2
simulation: {integrator: rk4, dt: 1/120, time: 5}
particles:
  - {position: [0, 0], fixed: true}
  - {position: [1, 0], mass: 1}
springs:
  - {between: [0, 1], stiffness: 400, damping: 4}
