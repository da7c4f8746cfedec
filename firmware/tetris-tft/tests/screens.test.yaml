name: Title, pause and game over
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}  # O, O, O, O, O, O, O, O, O, O, O, O
  - wait-frames: 20
  - take-screenshot: {part-id: tft, compare-with: pictures/title.png}
  - touch: {part-id: touch, x: 180, y: 230, duration: 40ms, wait: true}  # start
  - wait-frames: 10
  - touch: {part-id: touch, x: 180, y: 230, duration: 40ms, wait: true}  # Anywhere above the keys pauses.
  - wait-frames: 10
  - take-screenshot: {part-id: tft, compare-with: pictures/paused.png}
  - touch: {part-id: touch, x: 180, y: 230, duration: 40ms, wait: true}  # start
  - wait-frames: 2
  - repeat:  # Ten Os reach the top.
      times: 10
      steps:
        - touch: {part-id: touch, x: 140, y: 290, duration: 40ms, wait: true}
        - wait-frames: 2
  - wait-frames: 10
  - take-screenshot: {part-id: tft, compare-with: pictures/game-over.png}
