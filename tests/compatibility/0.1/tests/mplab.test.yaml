name: A configuration of an MPLAB X project
version: 1
project: ../Game.X
conf: hard
board: ../boardless.toml
steps:
  - wait-call: Frame
  - expect-variable: {name: lives, value: 1}
