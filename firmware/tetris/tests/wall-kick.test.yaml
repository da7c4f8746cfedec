name: A turn against a wall pushes the piece aside
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 0]}  # I, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: right, for: 790ms}
  - wait-frames: 2
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: pattern, value: 2}
  - expect-variable: {name: cur_col, value: 6}  # Pushed two columns to the left.
  - take-screenshot: {part-id: lcd, compare-with: pictures/kicked-left.png}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: left, for: 790ms}
  - wait-frames: 2
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: pattern, value: 0}
  - expect-variable: {name: cur_col, value: 12}  # Pushed one column to the right.
  - take-screenshot: {part-id: lcd, compare-with: pictures/kicked-right.png}
