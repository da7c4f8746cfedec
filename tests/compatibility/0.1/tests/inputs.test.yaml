name: Controls, touches, serial bytes, registers and reset
version: 1
steps:
  - wait-serial: ready
  - wait-call: Frame
  - expect-pin: {pin: RG1, value: 0}
  - expect-pin: {part-id: lamp, pin: in, expected: 1}
  - expect-pin: {pin: RA0, value: floating}
  - set-control: {part-id: start, control: pressed, value: 1}
  - wait-pin: {pin: RE3, value: 0, timeout: 100ms}
  - set-control: {part-id: start, value: 0}
  - set-control: {part-id: thumb, name: x, value: 1}
  - wait-variable: {name: thumb_x, value: 1023, timeout: 100ms}
  - press: {part-id: thumb, name: y, value: -0.5, for: 1ms}
  - repeat:
      times: 2
      steps:
        - press: {part-id: stick, name: right}
        - wait-frames: {count: 2, timeout: 1s}
  - expect-variable: {name: cell, value: 2}

  - touch: {x: 3, y: 4}
  - wait-variable: {name: touched, value: 1, timeout: 40ms}
  - delay: 0.1s
  - touch: {part-id: panel, x: 3, y: 4, duration: 30ms, wait: true}
  - wait-frames: 1
  - expect-variable: {name: touched, value: 0}
  - touch-press: {x: 1, y: 1}
  - touch-move: {part-id: panel, x: 9, y: 9}
  - delay: {value: 100000us}
  - expect-variable: {name: touched, value: 1}
  - touch-release:
  - wait-variable: {name: touched, value: 0}

  - write-serial: HAL
  - wait-serial: {text: IBM, uart: 1, timeout: 1s}
  - write-serial: {value: [0x30, 49], uart: 1}
  - wait-serial: "12"

  - feed-register: {name: TMR2, in: Roll, values: [7, 8], repeat: true}
  - wait-call: {function: Roll, count: 3, timeout: 1s}
  - expect-variable: {name: roll, value: 7}
  - expect-cycles: {function: DrawArrow, max: 10000}
  - expect-cycles: {frame: true, max: 80000}

  - reset:
  - wait-serial: ready
  - expect-variable: {name: cell, value: 0}
