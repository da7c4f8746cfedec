name: The frame, Collision and ClearLines keep to their budgets
version: 1
optimize: 1  # The budgets hold for this level only, with a quarter to spare, which is more than the error of the estimate.
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 4, 0]}  # I, T, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  # The most work for all three: a full screen to draw, and four rows cleared from under a tall stack.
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
  - expect-cycles: {frame: true, max: 500000}
  # The frames that draw a whole screen are far slower than any of play, and would hide a change in those.
  - start-measuring
  - press: {part-id: stick, name: fire, for: 40ms}
  - wait-frames: 2
  - wait-call: ClearLines
  - wait-frames: 2
  - expect-variable: {name: lines, value: 4}
  - expect-frames: {min: 17, over-budget: 0}
  - expect-cycles: {function: Collision, max: 33}
  - expect-cycles: {function: Collision, per: frame, max: 560}
  - expect-cycles: {function: ClearLines, max: 325}
  - expect-cycles: {function: GameStep, max: 1500}
  - expect-cycles: {frame: true, max: 150000}
  - expect-stack: {max: 128}
