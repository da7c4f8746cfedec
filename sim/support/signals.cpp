#include "sim/support/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace boardless {
namespace {

// Not 2: a signal often comes twice, once to the process and once to its group.
constexpr int kRequestsToKill = 3;
std::atomic<int> requests = 0;
std::atomic<bool> pipe_is_broken = false;
std::atomic<bool> has_hung_up = false;

void note_request(int signal) {
    if (++requests >= kRequestsToKill) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

/// A terminal that closes sends several of these, so they are not counted. Writing to it would now fail, and a failed
/// message must not keep the files from being written.
void note_hangup(int /*signal*/) {
    const int saved_errno = errno;
    has_hung_up = true;
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (isatty(stream) != 0 || errno == EIO) {
            dup2(nowhere, stream);
        }
    }
    close(nowhere);
    errno = saved_errno;
}

}  // namespace

void catch_signals() {
    std::signal(SIGPIPE, [](int /*signal*/) { pipe_is_broken = true; });
    std::signal(SIGINT, note_request);
    std::signal(SIGTERM, note_request);
    if (std::signal(SIGHUP, note_hangup) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);  // Under nohup.
    }
}

void ignore_stop_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(signal, SIG_IGN);
    }
}

bool stop_requested() {
    return requests > 0 || has_hung_up || pipe_is_broken;
}

bool reader_has_gone() {
    return pipe_is_broken;
}

}  // namespace boardless
