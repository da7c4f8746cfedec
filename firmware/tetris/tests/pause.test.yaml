name: Start pauses the game and resumes it
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [4, 0]}  # T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - press: {part-id: start, for: 40ms}
  - wait-frames: 3
  - take-screenshot: {part-id: lcd, compare-with: pictures/paused.png}
  - press: {part-id: stick, name: left, for: 40ms}
  - wait-frames: 120
  - expect-variable: {name: cur_line, value: 0}
  - take-screenshot: {part-id: lcd, compare-with: pictures/paused.png}
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/first-piece.png}
