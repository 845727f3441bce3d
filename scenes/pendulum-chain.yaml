# Six links fall from the horizontal. Watch the tip whip round as the swing turns chaotic.
dimensions: 2
viscosity: 0.02
simulation: {integrator: rk4, dt: 1/240, time: 5}
particles:
  - {position: [0, 0], fixed: true}
  - &bob {position: [0.25, 0], mass: 0.2}
  - {<<: *bob, position: [0.5, 0]}
  - {<<: *bob, position: [0.75, 0]}
  - {<<: *bob, position: [1, 0]}
  - {<<: *bob, position: [1.25, 0]}
  - {<<: *bob, position: [1.5, 0]}
springs:
  - &link {between: [0, 1], stiffness: 1000, damping: 2}
  - {<<: *link, between: [1, 2]}
  - {<<: *link, between: [2, 3]}
  - {<<: *link, between: [3, 4]}
  - {<<: *link, between: [4, 5]}
  - {<<: *link, between: [5, 6]}
