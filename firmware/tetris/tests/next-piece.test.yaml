name: The number drawn is shown as the next piece, and then played
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [702, 65519, 8]}  # Modulo 7: S, J, I
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: shape, value: 2}
  - expect-variable: {name: next_shape, value: 6}
  - take-screenshot: {part-id: lcd, compare-with: pictures/next-J.png}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: shape, value: 6}
  - expect-variable: {name: next_shape, value: 1}
  - take-screenshot: {part-id: lcd, compare-with: pictures/next-I.png}
