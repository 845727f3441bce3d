# The nodes of a 5 x 4 lattice start at random. Watch it untangle, as its edges pull and all its
# nodes repel each other.
dimensions: 2
gravity: [0, 0]
viscosity: 1.5
pairwise: {strength: -0.6, exponent: 1}
simulation: {integrator: ode45, dt: 1/60, time: 15}
particles:
  - position: [-2.3, 2.2]
  - position: [1.7, -1.6]
  - position: [0, -0.3]
  - position: [1, 1.8]
  - position: [-2.6, -3]
  - position: [2.1, -0.4]
  - position: [1.7, -3.2]
  - position: [-0.3, 1.4]
  - position: [2.6, -3]
  - position: [-3, 0.3]
  - position: [-1.8, -0.5]
  - position: [-3, -1.8]
  - position: [-1.7, -1.7]
  - position: [-1.3, -3.1]
  - position: [3.2, 2.3]
  - position: [2.1, 1.1]
  - position: [-1.3, 0.6]
  - position: [-0.1, -3]
  - position: [-2.9, 1.3]
  - position: [3.1, 0.6]
springs:
  - &edge {between: [0, 1], stiffness: 4, rest: 0.9}
  - {<<: *edge, between: [1, 2]}
  - {<<: *edge, between: [2, 3]}
  - {<<: *edge, between: [3, 4]}
  - {<<: *edge, between: [5, 6]}
  - {<<: *edge, between: [6, 7]}
  - {<<: *edge, between: [7, 8]}
  - {<<: *edge, between: [8, 9]}
  - {<<: *edge, between: [10, 11]}
  - {<<: *edge, between: [11, 12]}
  - {<<: *edge, between: [12, 13]}
  - {<<: *edge, between: [13, 14]}
  - {<<: *edge, between: [15, 16]}
  - {<<: *edge, between: [16, 17]}
  - {<<: *edge, between: [17, 18]}
  - {<<: *edge, between: [18, 19]}
  - {<<: *edge, between: [0, 5]}
  - {<<: *edge, between: [1, 6]}
  - {<<: *edge, between: [2, 7]}
  - {<<: *edge, between: [3, 8]}
  - {<<: *edge, between: [4, 9]}
  - {<<: *edge, between: [5, 10]}
  - {<<: *edge, between: [6, 11]}
  - {<<: *edge, between: [7, 12]}
  - {<<: *edge, between: [8, 13]}
  - {<<: *edge, between: [9, 14]}
  - {<<: *edge, between: [10, 15]}
  - {<<: *edge, between: [11, 16]}
  - {<<: *edge, between: [12, 17]}
  - {<<: *edge, between: [13, 18]}
  - {<<: *edge, between: [14, 19]}
