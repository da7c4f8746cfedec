name: Two rows are cleared with a gap between them
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 5
  - start-measuring
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-variable: {name: "game_board[17]", value: [255, 255, 255, 255, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[18]", value: [255, 255, 255, 255, 3, 4, 5, 0, 0, 0, 0, 6, 7, 1, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[19]", value: [255, 255, 255, 255, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 255, 255, 255, 255]}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - wait-call: ClearLines
  - wait-frames: 2
  - expect-variable: {name: lines, value: 2}
  - expect-variable: {name: "game_board[19]", value: [255, 255, 255, 255, 3, 4, 5, 0, 0, 2, 0, 6, 7, 1, 255, 255, 255, 255]}
  - take-screenshot: {part-id: lcd, compare-with: pictures/cleared-gap.png}
  - expect-frames: {min: 20, over-budget: 0}
