name: Every shape, turned both ways by every method
version: 1
steps:
  - wait-frames: 30
  - repeat:
      times: 4
      steps:
        - repeat:
            times: 7
            steps:
              - repeat:
                  times: 4
                  steps: &left [{press: {part-id: stick, name: left, for: 40ms}}, {wait-frames: 12}]
              - repeat:
                  times: 4
                  steps: [{press: {part-id: stick, name: right, for: 40ms}}, {wait-frames: 12}]
              - press: {part-id: stick, name: fire, for: 40ms}
              - wait-frames: 12
        - press: {part-id: stick, name: down, for: 40ms}
        - wait-frames: 12
  - repeat: {times: 1, steps: *left}
  - expect-variable: {name: mask, value: 0x08C8}  # A T again, after one turn of the whole grid.
