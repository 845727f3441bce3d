# A dress is sewn from its pattern on a figure, and stays on as the figure walks.
simulation: {integrator: bdf2, preroll: 0.5, time: 3.3, fps: 30}
wind: {}
camera: {position: [1.9, 1.35, 3.2], target: [0, 0.86, 0], fov: 30}
cloth:
  - pattern: {file: patterns/dress.json, edge: 0.02, drape: true}
    fabric: cotton
    color: "#c8372d"
    texture: {file: patterns/dots.png, size: 0.07}
colliders:
  - mesh: {file: meshes/walker.glb, animation: Walk, loop: true, lead_in: 0.5}
    friction: 0.5
  - plane: {}
