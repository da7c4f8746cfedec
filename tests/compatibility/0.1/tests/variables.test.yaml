name: Variables of every kind, under every key of the file
author: The boardless project
description: The keys below take the place of the project's own.
version: 1
project: ../boardless.toml
board: ../boardless.toml
device: dsPIC33FJ256GP710A
defines: [LIVES=5]
include: [../include]
optimize: 0
seed: 7
allow: [lcd-busy, lost-character]
steps:
  - wait-frames: 1
  - expect-variable: {name: lives, value: 5}
  - expect-variable: {name: double_size, value: 8}
  - expect-variable: {name: heap_is_small, value: true}
  - expect-variable: {name: "main.c::ticks", min: 1, max: 3}
  - expect-variable: {name: "Frame::was_pushed", value: 0}
  - expect-variable: {name: state, value: RESTING}
  - expect-variable: {name: player, value: nobody}
  - set-variable: {name: "player[0]", value: N}
  - expect-variable: {name: player, value: Nobody}
  - set-variable: {name: rows, value: [1, 0x20, 0b101, 0]}
  - expect-variable: {name: "rows[2]", value: 5}
  - set-variable: {name: ship, value: {x: -3, hidden: 1, speed: 1.5}}
  - expect-variable: {name: ship.x, value: 0xFFFD}
  - expect-variable: {name: ship.speed, min: 1.4, max: 1.6}
