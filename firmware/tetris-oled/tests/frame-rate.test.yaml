name: Play keeps 60 frames a second, though a screen takes longer than a frame to send
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 5
  - start-measuring
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  # Four rows are cleared from under a tall stack, which changes every page of the display. So does a pause.
  - set-variable:
      name: game_board
      value: [0xE007, 0xE007, 0xE007, 0xE007,
              0xFAAF, 0xF457, 0xFAAF, 0xF457, 0xFAAF, 0xF457, 0xFAAF, 0xF457, 0xFAAF, 0xF457, 0xFAAF, 0xF457,
              0xFEFF, 0xFEFF, 0xFEFF, 0xFEFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF]
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - press: {part-id: start, for: 40ms}
  - wait-frames: 3
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - press: {part-id: stick, name: fire, for: 40ms}
  - delay: 1s
  - expect-variable: {name: lines, value: 4}
  - expect-frames: {min: 75, over-budget: 0}
  - expect-stack: {max: 200}
