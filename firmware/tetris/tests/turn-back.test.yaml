name: Up turns the other way while start is held
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [4, 0]}  # T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-control: {part-id: start, name: pressed, value: 1}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - set-control: {part-id: start, name: pressed, value: 0}
  - wait-frames: 3
  - expect-variable: {name: pattern, value: 1}
  - take-screenshot: {part-id: lcd, compare-with: pictures/turned-back.png}  # Not paused.
