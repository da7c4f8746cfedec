name: A bouncing switch acts once a press
version: 1
board: bouncing-switches.toml
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [4, 0]}  # T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  # The key is closed and opened 2 ms before it is sampled, so the samples fall among the bounces.
  - repeat:
      times: 3
      steps:
        - delay: 14.6ms
        - press: {part-id: stick, name: up, for: 50ms}
        - wait-frames: 3
  - expect-variable: {name: pattern, value: 1}
  # A worn contact that opens for a whole frame is still one press.
  - press: {part-id: stick, name: right, for: 20ms}
  - delay: 20ms
  - press: {part-id: stick, name: right, for: 20ms}
  - wait-frames: 3
  - expect-variable: {name: cur_col, value: 8}
  - take-screenshot: {part-id: lcd, compare-with: pictures/bounced.png}
