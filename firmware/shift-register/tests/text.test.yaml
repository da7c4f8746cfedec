name: Text reaches the LCD through the shift register
version: 1
steps:
  - delay: 50ms
  - take-screenshot: {part-id: lcd, compare-with: pictures/text.png}
