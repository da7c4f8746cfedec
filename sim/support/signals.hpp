#pragma once

namespace boardless {

/// From now on Ctrl-C, SIGTERM and SIGHUP set stop_requested(). If the program does not stop, the third Ctrl-C or
/// SIGTERM ends it.
void catch_signals();

/// For a process that another one tells when to end.
void ignore_stop_signals();

/// Long loops check this, and then finish as usual.
bool stop_requested();
/// A pipe that the program writes to has been closed, as `head` does. That requests a stop too.
bool reader_has_gone();

}  // namespace boardless
