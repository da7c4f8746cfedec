name: Four rows are cleared
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  # Four rows lack only the column that an upright I falls down, and two cells lie on top.
  - set-variable: {name: "game_board[15]", value: 0xF807}
  - set-variable: {name: "game_board[16]", value: 0xFEFF}
  - set-variable: {name: "game_board[17]", value: 0xFEFF}
  - set-variable: {name: "game_board[18]", value: 0xFEFF}
  - set-variable: {name: "game_board[19]", value: 0xFEFF}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/wiping.png}
  - wait-call: ClearLines
  - wait-frames: 2
  - expect-variable: {name: lines, value: 4}
  - expect-variable: {name: "game_board[19]", value: 0xF807}
  - expect-variable: {name: score, value: 1232}
  - take-screenshot: {part-id: lcd, compare-with: pictures/cleared-4.png}
