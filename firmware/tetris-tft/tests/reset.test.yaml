name: A reset in the middle of a transfer raises nothing
version: 1
steps:
  - delay: 130ms
  - reset:
  - delay: 131001us
  - reset:
  - feed-register: {name: TMR2, in: NewTetriminos, values: [0, 0, 0, 0]}
  - wait-frames: 20
  - take-screenshot: {part-id: tft, compare-with: pictures/title.png}
