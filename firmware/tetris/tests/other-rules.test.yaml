name: The other rules turn one way, refuse kicks and speed up with time
version: 1
defines: [RULE_ONE_WAY=1, RULE_NO_WALL_KICK=1, RULE_SPEED_BY_TIME=1]
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [1, 0, 0, 0]}  # I, O, O, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-control: {part-id: start, name: pressed, value: 1}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - set-control: {part-id: start, name: pressed, value: 0}
  - expect-variable: {name: pattern, value: 3}  # Clockwise all the same.
  - press: {part-id: stick, name: right, for: 790ms}
  - wait-frames: 2
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: pattern, value: 3}
  - expect-variable: {name: cur_col, value: 4}
  - delay: 28s
  - expect-variable: {name: level, value: 1}
  - delay: 2s
  - expect-variable: {name: level, value: 2}
  - expect-variable: {name: lines, value: 0}
