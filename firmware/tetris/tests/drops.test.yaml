name: A soft drop scores one a row, and a hard drop two
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [5, 6, 2]}  # L, J, S
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: down, for: 240ms}
  - wait-frames: 2
  - expect-variable: {name: cur_line, value: 8}
  - expect-variable: {name: score, value: 8}
  - take-screenshot: {part-id: lcd, compare-with: pictures/soft-drop.png}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: "game_board[18]", value: 0xE087}
  - expect-variable: {name: "game_board[19]", value: 0xE387}
  - expect-variable: {name: score, value: 28}
  - take-screenshot: {part-id: lcd, compare-with: pictures/hard-drop.png}
