name: Rows keep their colours as they come down, and the redraw is spread over frames
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 20
  - start-measuring
  - touch: {part-id: touch, x: 180, y: 230, duration: 40ms, wait: true}
  - wait-frames: 8
  - set-variable: {name: "game_board[8]", value: [255, 255, 255, 255, 0, 3, 4, 5, 6, 0, 1, 2, 3, 4, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[9]", value: [255, 255, 255, 255, 3, 0, 5, 6, 7, 0, 2, 3, 4, 5, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[10]", value: [255, 255, 255, 255, 4, 5, 0, 7, 1, 0, 3, 4, 5, 6, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[11]", value: [255, 255, 255, 255, 5, 6, 7, 0, 2, 0, 4, 5, 6, 7, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[12]", value: [255, 255, 255, 255, 0, 7, 1, 2, 3, 0, 5, 6, 7, 1, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[13]", value: [255, 255, 255, 255, 7, 0, 2, 3, 4, 0, 6, 7, 1, 2, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[14]", value: [255, 255, 255, 255, 1, 2, 0, 4, 5, 0, 7, 1, 2, 3, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[15]", value: [255, 255, 255, 255, 2, 3, 4, 0, 6, 0, 1, 2, 3, 4, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[16]", value: [255, 255, 255, 255, 3, 4, 5, 6, 7, 0, 2, 3, 4, 5, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[17]", value: [255, 255, 255, 255, 4, 5, 6, 7, 1, 0, 3, 4, 5, 6, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[18]", value: [255, 255, 255, 255, 5, 6, 7, 1, 2, 0, 4, 5, 6, 7, 255, 255, 255, 255]}
  - set-variable: {name: "game_board[19]", value: [255, 255, 255, 255, 6, 7, 1, 2, 3, 0, 5, 6, 7, 1, 255, 255, 255, 255]}
  - wait-frames: 8
  - take-screenshot: {part-id: tft, compare-with: pictures/stack.png}
  - touch: {part-id: touch, x: 140, y: 290, duration: 40ms, wait: true}  # drop
  - wait-frames: 2
  - wait-call: ClearLines
  - wait-frames: 10
  - expect-variable: {name: lines, value: 4}
  - take-screenshot: {part-id: tft, compare-with: pictures/cleared.png}
  - expect-frames: {min: 40, over-budget: 0}
