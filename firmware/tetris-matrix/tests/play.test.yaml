name: The tact switches steer a piece, and a row is cleared
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [6, 4, 0]}  # J, T, O
  - wait-frames: 5
  - start-measuring
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-variable: {name: "game_board[19]", value: 0xFF1F}
  - repeat:
      times: 3
      steps:
        - press: {part-id: right, for: 40ms}
        - wait-frames: 2
  - press: {part-id: left, for: 40ms}
  - wait-frames: 2
  - repeat:
      times: 2
      steps:
        - press: {part-id: up, for: 40ms}
        - wait-frames: 2
  - repeat:
      times: 2
      steps:
        - press: {part-id: up, for: 40ms}
        - wait-frames: 2
  - press: {part-id: down, for: 40ms}
  - wait-frames: 2
  - take-screenshot: {part-id: matrix, compare-with: pictures/steered.png}
  - press: {part-id: fire, for: 40ms}
  - wait-frames: 2
  - wait-call: ClearLines
  - wait-frames: 2
  - expect-variable: {name: lines, value: 1}
  - expect-variable: {name: "game_board[19]", value: 0xE087}
  - take-screenshot: {part-id: matrix, compare-with: pictures/cleared.png}
  - expect-frames: {min: 20, over-budget: 0}
