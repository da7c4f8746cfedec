name: A game by touch
version: 1
# The pieces are fed and every step waits for frames, not for time, so the game is the same whatever its code costs.
steps:
  - feed-register:
      name: TMR2
      in: NewTetriminos
      # 0 to 6 are O, I, S, Z, T, L and J.
      values: [3, 1, 5, 0, 6, 4, 2, 0, 1, 2, 4, 5, 3, 6, 0, 4, 5, 1, 3, 2, 6, 3, 4]
  - wait-frames: 60
  - touch: {part-id: touch, x: 180, y: 230, duration: 40ms, wait: true}
  - wait-frames: 20
  # Z
  - repeat:
      times: 3
      steps: &left
        - touch: {part-id: touch, x: 20, y: 290, duration: 40ms, wait: true}
        - wait-frames: 7
  - repeat:
      times: 1
      steps: &drop
        - touch: {part-id: touch, x: 140, y: 290, duration: 40ms, wait: true}
        - wait-frames: 32
  # I
  - repeat:
      times: 1
      steps: &turn
        - touch: {part-id: touch, x: 220, y: 290, duration: 40ms, wait: true}
        - wait-frames: 7
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat: {times: 3, steps: *turn}
  - repeat:
      times: 4
      steps: &right
        - touch: {part-id: touch, x: 60, y: 290, duration: 40ms, wait: true}
        - wait-frames: 7
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 2, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # J
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 1, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 3, steps: *turn}
  - repeat: {times: 5, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # S, which clears a row
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 1, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # I, which clears a row
  - repeat: {times: 5, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # S
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 3, steps: *turn}
  - repeat: {times: 2, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat: {times: 2, steps: *turn}
  - repeat: {times: 1, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # Z
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 2, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # J, which clears a row
  - repeat: {times: 5, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # O
  - repeat: {times: 3, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # T
  - repeat: {times: 2, steps: *turn}
  - repeat: {times: 1, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # L
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 1, steps: *left}
  - repeat: {times: 1, steps: *drop}
  # I
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 3, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # Z
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # S
  - repeat: {times: 1, steps: *turn}
  - repeat: {times: 4, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # J
  - repeat: {times: 2, steps: *turn}
  - repeat: {times: 2, steps: *right}
  - repeat: {times: 1, steps: *drop}
  # The last piece is left falling.
  - wait-frames: 100
  - expect-variable: {name: lines, value: 3}
