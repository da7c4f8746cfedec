name: Two rows are cleared with a gap between them
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-variable: {name: "game_board[16]", value: 0xF807}
  - set-variable: {name: "game_board[17]", value: 0xFEFF}
  - set-variable: {name: "game_board[18]", value: 0xFE1F}  # The I does not complete this one.
  - set-variable: {name: "game_board[19]", value: 0xFEFF}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/before-gap.png}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - wait-call: ClearLines
  - wait-frames: 2
  - expect-variable: {name: lines, value: 2}
  - expect-variable: {name: "game_board[17]", value: 0xE007}
  - expect-variable: {name: "game_board[18]", value: 0xF907}
  - expect-variable: {name: "game_board[19]", value: 0xFF1F}
  - take-screenshot: {part-id: lcd, compare-with: pictures/cleared-gap.png}
