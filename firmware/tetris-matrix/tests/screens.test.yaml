name: Title, pause and game over
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}  # O, O, O, O, O, O, O, O, O, O, O, O
  - wait-frames: 5
  - take-screenshot: {part-id: matrix, compare-with: pictures/title.png}
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - press: {part-id: start, for: 40ms}
  - wait-frames: 3
  - take-screenshot: {part-id: matrix, compare-with: pictures/paused.png}
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - repeat:  # Ten Os reach the top.
      times: 10
      steps:
        - press: {part-id: fire, for: 40ms}
        - wait-frames: 2
  - take-screenshot: {part-id: matrix, compare-with: pictures/game-over.png}
