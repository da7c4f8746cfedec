name: A T turns about its centre, and an I is pushed off the wall
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [4, 1, 0]}  # T, I, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/T0.png}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: piece.cell, value: [[0, 0, 1, 0], [0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0]]}
  - take-screenshot: {part-id: lcd, compare-with: pictures/T3.png}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: piece.cell, value: [[0, 0, 0, 0], [0, 1, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0]]}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: left, for: 790ms}
  - wait-frames: 2
  - expect-variable: {name: cur_col, value: 2}  # The I stands in the third column of its grid, and the margin is four wide.
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: cur_col, value: 4}
  - take-screenshot: {part-id: lcd, compare-with: pictures/kicked.png}
