# A rigid bar tumbles on a soft spring. Watch the count of steps: ode15s follows the slow motion,
# while the bar, which never visibly stretches, holds ode45 to steps of 0.2 ms.
dimensions: 2
simulation: {integrator: ode15s, dt: 1/60, time: 5}
particles:
  - {position: [0, 0], fixed: true}
  - {position: [0.8, -0.6], mass: 1}
  - {position: [1.4, -0.6], mass: 1}
springs:
  - {between: [0, 1], stiffness: 100, damping: 0.5}
  - {between: [1, 2], stiffness: 1e7, damping: 1e4}
