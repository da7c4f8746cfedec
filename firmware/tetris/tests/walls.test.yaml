name: Both walls stop a piece whose key is held
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 0]}  # I, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: left, for: 790ms}
  - wait-frames: 2
  - expect-variable: {name: cur_col, value: 13}  # An upright I at the left wall.
  - take-screenshot: {part-id: lcd, compare-with: pictures/left-wall.png}
  - press: {part-id: stick, name: right, for: 790ms}
  - wait-frames: 2
  - expect-variable: {name: cur_col, value: 4}  # At the right wall.
  - take-screenshot: {part-id: lcd, compare-with: pictures/right-wall.png}
