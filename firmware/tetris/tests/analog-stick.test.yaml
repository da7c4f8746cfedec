name: The analog stick acts past half way, and lets go nearer the centre
version: 1
project: ../analog.toml
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [4, 0, 1]}  # T, O, I
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-control: {part-id: stick, name: x, value: -0.4}
  - wait-frames: 3
  - expect-variable: {name: cur_col, value: 9}
  - set-control: {part-id: stick, name: x, value: -0.6}
  - wait-frames: 3
  - expect-variable: {name: cur_col, value: 10}
  - set-control: {part-id: stick, name: x, value: -0.4}
  - wait-frames: 11  # Still held, so it repeats.
  - expect-variable: {name: cur_col, value: 11}
  - set-control: {part-id: stick, name: x, value: 0}
  - wait-frames: 3
  - press: {part-id: stick, name: right, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: down, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: cur_col, value: 10}
  - expect-variable: {name: pattern, value: 3}
  - expect-variable: {name: score, value: 2}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/analog.png}
