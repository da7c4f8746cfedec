name: A game on the LEDs
version: 1
# The pieces are fed and every step waits for frames, not for time, so the game is the same whatever its code costs.
steps:
  - feed-register:
      name: TMR2
      in: NewTetriminos
      # 0 to 6 are O, I, S, Z, T, L and J.
      values: [0, 2, 1, 5, 4, 3, 6, 6, 4, 3, 5, 2, 0, 1, 5, 4, 0, 6, 3, 1, 2, 5, 0]
  - wait-frames: 60
  - press: {part-id: start, for: 40ms}
  - wait-frames: 20
  # O
  - repeat:
      times: 4
      steps: &left
        - press: {part-id: left, for: 40ms}
        - wait-frames: 7
  - repeat:
      times: 1
      steps: &drop
        - press: {part-id: fire, for: 40ms}
        - wait-frames: 32
  # S
  - repeat: {times: 1, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # I
  - repeat:
      times: 2
      steps: &right
        - press: {part-id: right, for: 40ms}
        - wait-frames: 7
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat:
      times: 2
      steps: &turn
        - press: {part-id: up, for: 40ms}
        - wait-frames: 7
  - repeat: {times: 1, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 5, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # Z
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # J, which clears a row
  - repeat: {times: 3, steps: *turn}
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # J
  - repeat: {times: 2, steps: *turn}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 3, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # Z
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat: {times: 3, steps: *turn}
  - repeat: {times: 5, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # S
  - repeat: {times: 1, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # I, which clears two rows
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 4, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat: {times: 3, steps: *turn}
  - repeat: {times: 3, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 3, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 4, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # J
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # Z
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # I
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # S
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # The last piece is left falling.
  - wait-frames: 100
  - expect-variable: {name: lines, value: 3}
