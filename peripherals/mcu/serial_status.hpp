#pragma once

#include <cstddef>

namespace boardless {

/// What the other end of a UART's line needs to know.
struct SerialStatus {
    bool enabled = false;
    double baud = 0;
    std::size_t queued = 0;  ///< Bytes sent to the UART that have not yet started on its RX line.
};

}  // namespace boardless
