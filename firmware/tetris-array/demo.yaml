name: A game on the array engine
version: 1
# The pieces are fed and every step waits for frames, not for time, so the game is the same whatever its code costs.
steps:
  - feed-register:
      name: TMR2
      in: NewTetriminos
      # 0 to 6 are O, I, S, Z, T, L and J.
      values: [3, 6, 1, 0, 5, 2, 4, 5, 2, 0, 1, 6, 3, 4, 6, 0, 4, 1, 5, 2, 3, 1, 3]
  - wait-frames: 60
  - press: {part-id: start, for: 40ms}
  - wait-frames: 20
  # Z
  - repeat:
      times: 3
      steps: &left
        - press: {part-id: stick, name: left, for: 40ms}
        - wait-frames: 7
  - repeat:
      times: 1
      steps: &drop
        - press: {part-id: stick, name: fire, for: 40ms}
        - wait-frames: 32
  # J
  - repeat:
      times: 3
      steps: &turn
        - press: {part-id: stick, name: up, for: 40ms}
        - wait-frames: 7
  - repeat: {times: 3, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # I
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 1, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat: {times: 3, steps: *turn}
  - repeat:
      times: 4
      steps: &right
        - press: {part-id: stick, name: right, for: 40ms}
        - wait-frames: 7
  - repeat: {times: 1, steps: *drop}
  # S
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # T, which clears a row
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # L, which clears a row
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # S
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # I, which clears a row
  - repeat: {times: 5, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # J, which clears a row
  - repeat: {times: 2, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # Z
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 3, steps: *turn}
  - repeat: {times: 1, steps: *drop}
  # J
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 2, steps: *turn}
  - repeat: {times: 1, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # I
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 1, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # S
  - repeat: {times: 3, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # Z
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # The last piece is left falling.
  - wait-frames: 100
  - expect-variable: {name: lines, value: 4}
