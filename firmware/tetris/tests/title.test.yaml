name: The title waits for fire
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [4, 0]}  # T, O
  - wait-frames: 5
  - take-screenshot: {part-id: lcd, compare-with: pictures/title.png}
  - press: {part-id: stick, name: left, for: 40ms}
  - wait-frames: 60
  - take-screenshot: {part-id: lcd, compare-with: pictures/title.png}
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - take-screenshot: {part-id: lcd, compare-with: pictures/first-piece.png}
