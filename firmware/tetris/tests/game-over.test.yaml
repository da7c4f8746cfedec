name: The game ends when the well is full, and starts again
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0]}  # O, O, O, O, O, O, O, O, O, O, O, O, T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - repeat:  # Ten Os reach the top.
      times: 10
      steps:
        - press: {part-id: stick, name: fire, for: 40ms}
        - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/game-over.png}
  - press: {part-id: stick, name: fire, for: 40ms}  # Too soon: it may have been meant as a drop.
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/game-over.png}
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: score, value: 0}
  - expect-variable: {name: best_score, value: 180}
  - expect-variable: {name: "game_board[19]", value: 0xE007}
  - take-screenshot: {part-id: lcd, compare-with: pictures/restarted.png}
