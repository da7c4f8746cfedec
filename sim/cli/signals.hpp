#pragma once

namespace boardless {

/// From now on Ctrl-C and SIGTERM set stop_requested(). If the program does not stop, the third of them ends it.
void catch_signals();

}  // namespace boardless
