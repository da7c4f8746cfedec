name: A reset in the middle of a transfer raises nothing
version: 1
steps:
  - delay: 310us
  - reset:
  - delay: 1201us
  - reset:
  - delay: 5002us
  - reset:
  - delay: 9003us
  - reset:
  - wait-frames: 3
  - take-screenshot: {part-id: oled, compare-with: ../../tetris/tests/pictures/title.png}
