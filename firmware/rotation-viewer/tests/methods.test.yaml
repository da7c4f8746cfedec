name: Up and down pick the method
version: 1
steps:
  - wait-frames: 5
  - take-screenshot: {part-id: lcd, compare-with: pictures/start.png}
  - press: {part-id: stick, name: left, for: 40ms}
  - wait-frames: 2
  # The same quarter turn of a T, by each method.
  - expect-variable: {name: mask, value: 0x08C8}
  - take-screenshot: {part-id: lcd, compare-with: pictures/whole-grid.png}
  - press: {part-id: stick, name: down, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x8C80}
  - take-screenshot: {part-id: lcd, compare-with: pictures/own-size.png}
  - press: {part-id: stick, name: down, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x8C80}
  - take-screenshot: {part-id: lcd, compare-with: pictures/table.png}
  - press: {part-id: stick, name: down, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x8C80}
  - take-screenshot: {part-id: lcd, compare-with: pictures/sine.png}
  - press: {part-id: stick, name: down, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: method, value: 0}
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: method, value: 3}
