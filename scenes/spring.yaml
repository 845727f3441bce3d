# A mass on a spring, in one dimension. Watch it return to the same height every second, for ever;
# under forward-euler it climbs, and under backward-euler it comes to rest.
dimensions: 2
simulation: {integrator: verlet, dt: 1/60, time: 10}
particles:
  - {position: [0, 0], fixed: true}
  - {position: [0, -1.5], mass: 1}
springs:
  - {between: [0, 1], stiffness: 39.4784176, rest: 0.9} # (2 pi)^2
