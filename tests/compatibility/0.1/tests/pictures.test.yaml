name: Pictures of each kind of display
version: 1
steps:
  - wait-screen: {part-id: lcd, compare-with: pictures/one-arrow.png, timeout: 1s}
  - take-screenshot: {part-id: tft, compare-with: pictures/stripes.png, settle: 1ms}
  - take-screenshot: {part-id: matrix, compare-with: pictures/matrix.png}
  - press: {part-id: stick, name: right, for: 50ms}
  - take-screenshot: {compare-with: pictures/two-arrows.png}
  - take-screenshot: {compare-with: pictures/one-arrow.png, region: {x: 0, y: 16, width: 8, height: 8}}
  - take-screenshot: {compare-with: pictures/one-arrow.png, ignore: [8, 16, 8, 8]}
  - wait-screen: {compare-with: pictures/one-arrow.png, region: [0, 0, 64, 64], ignore: [[8, 16, 4, 8], [12, 16, 4, 8]]}
  - take-screenshot: {save-to: saved.png}
