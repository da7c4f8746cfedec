name: The tenth line raises the level and the speed
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-variable: {name: lines, value: 9}
  - set-variable: {name: "game_board[19]", value: 0xFC3F}
  - expect-variable: {name: level, value: 1}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - wait-call: ClearLines
  - wait-frames: 2
  - expect-variable: {name: level, value: 2}
  - take-screenshot: {part-id: lcd, compare-with: pictures/level-2.png}
  - wait-frames: 24  # A row now takes 25 frames, not 28.
  - expect-variable: {name: cur_line, value: 1}
