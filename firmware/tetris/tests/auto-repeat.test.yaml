name: A held key moves once, waits, and then repeats
version: 1
steps:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [0, 0]}  # O, O
  - wait-frames: 5
  - press: {part-id: start, for: 40ms}
  - wait-frames: 2
  - set-control: {part-id: stick, name: left, value: 1}
  - wait-frames: 13  # Twelve frames have seen the key.
  - expect-variable: {name: cur_col, value: 10}
  - wait-frames: 1
  - expect-variable: {name: cur_col, value: 11}
  - wait-frames: 3
  - expect-variable: {name: cur_col, value: 12}
