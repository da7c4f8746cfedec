name: Each key on the screen does its job
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [4, 1, 0]}  # T, I, O
  - wait-frames: 20
  - touch: {part-id: touch, x: 180, y: 230, duration: 40ms, wait: true}
  - wait-frames: 8
  - touch: {part-id: touch, x: 20, y: 290, duration: 40ms, wait: true}  # left
  - wait-frames: 2
  - expect-variable: {name: cur_col, value: 6}
  - touch: {part-id: touch, x: 60, y: 290, duration: 40ms, wait: true}  # right
  - wait-frames: 2
  - expect-variable: {name: cur_col, value: 7}
  - touch: {part-id: touch, x: 180, y: 290, duration: 40ms, wait: true}  # turn back
  - wait-frames: 2
  - expect-variable: {name: pattern, value: 1}
  - touch: {part-id: touch, x: 220, y: 290, duration: 40ms, wait: true}  # turn
  - wait-frames: 2
  - expect-variable: {name: pattern, value: 0}
  - touch: {part-id: touch, x: 100, y: 290, duration: 40ms, wait: true}  # down
  - wait-frames: 2
  - expect-variable: {name: score, value: 2}
  # A finger that slides from one key to the next presses only the first.
  - touch-press: {part-id: touch, x: 60, y: 290}
  - wait-frames: 2
  - touch-move: {part-id: touch, x: 140, y: 290}
  - wait-frames: 2
  - touch-release: {part-id: touch}
  - wait-frames: 3
  - expect-variable: {name: shape, value: 4}
  - touch: {part-id: touch, x: 140, y: 290, duration: 40ms, wait: true}  # drop
  - wait-frames: 2
  - expect-variable: {name: shape, value: 1}
  - take-screenshot: {part-id: tft, compare-with: pictures/dropped.png}
