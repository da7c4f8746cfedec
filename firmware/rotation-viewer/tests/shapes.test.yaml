name: Fire steps through the shapes, and sine and cosine turn each about its centre
version: 1
steps:
  - wait-frames: 5
  - press: {part-id: stick, name: up, for: 40ms}
  - wait-frames: 2

  - press: {part-id: stick, name: fire, for: 40ms}  # L
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x4460}
  - press: {part-id: stick, name: left, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x2E00}

  - press: {part-id: stick, name: fire, for: 40ms}  # J
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x44C0}
  - press: {part-id: stick, name: right, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x8E00}

  - press: {part-id: stick, name: fire, for: 40ms}  # O
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0xCC00}
  - press: {part-id: stick, name: left, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0xCC00}

  - press: {part-id: stick, name: fire, for: 40ms}  # I
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x2222}
  - press: {part-id: stick, name: right, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x00F0}

  - press: {part-id: stick, name: fire, for: 40ms}  # S
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x6C00}
  - press: {part-id: stick, name: left, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x8C40}

  - press: {part-id: stick, name: fire, for: 40ms}  # Z
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0xC600}
  - press: {part-id: stick, name: right, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x2640}

  - press: {part-id: stick, name: fire, for: 40ms}  # T
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0xE400}
  - press: {part-id: stick, name: left, for: 40ms}
  - wait-frames: 2
  - expect-variable: {name: mask, value: 0x8C80}
