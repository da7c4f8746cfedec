name: A piece falls and settles by itself
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - wait-frames: 28
  - expect-variable: {name: cur_line, value: 1}
  - wait-call: ClearLines
  - expect-variable: {name: "game_board[19]", value: 0xE3C7}  # Flat on the floor, where Collision reads farthest.
  - expect-variable: {name: score, value: 0}
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/settled.png}
