#include "sim/support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "sim/support/input_error.hpp"
#include "sim/support/signals.hpp"

namespace boardless {
namespace {

/// Collects a child's output in memory; unlike a pipe, it never fills up and blocks the child.
class Capture {
public:
    Capture() : descriptor_(memfd_create("output", MFD_CLOEXEC)) {}
    ~Capture() { close(descriptor_); }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;

    int descriptor() const { return descriptor_; }
    std::string text() const {
        std::string bytes(static_cast<std::size_t>(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0)), '\0');
        bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(pread(descriptor_, bytes.data(), bytes.size(), 0), 0)));
        return bytes;
    }

private:
    int descriptor_;
};

/// As exec() takes them.
std::vector<char*> pointers_to(const std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (const std::string& word : words) {
        pointers.push_back(const_cast<char*>(word.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// In the child of a fork(), where only system calls are safe. If it cannot, it writes errno to `failure`.
[[noreturn]] void become(char* const* arguments, char* const* variables, const char* folder, const Capture& output,
                         const Capture& errors, const Capture& failure) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output.descriptor(), STDOUT_FILENO);
    dup2(errors.descriptor(), STDERR_FILENO);
    if (*folder == '\0' || chdir(folder) == 0) {
        execvpe(arguments[0], arguments, variables);
    }
    const auto cause = static_cast<char>(errno);
    _exit(write(failure.descriptor(), &cause, 1) == 1 ? 127 : 126);
}

/// Passes a request to stop on to the child.
int wait_for(pid_t child) {
    constexpr useconds_t kPollMicroseconds = 1000;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (stop_requested()) {
            kill(child, SIGTERM);
        }
        usleep(kPollMicroseconds);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& command, const std::filesystem::path& folder,
                          const std::optional<std::vector<std::string>>& environment) {
    const std::vector<char*> arguments = pointers_to(command);
    const std::vector<char*> variables = environment ? pointers_to(*environment) : std::vector<char*>();
    const Capture output;
    const Capture errors;
    const Capture failure;
    const pid_t child = fork();
    if (child == 0) {
        become(arguments.data(), environment ? variables.data() : environ, folder.c_str(), output, errors, failure);
    }
    if (child < 0) {
        throw InputError(fmt::format("cannot run {}: {}", command[0], std::strerror(errno)));
    }
    const int exit_code = wait_for(child);
    if (const std::string cause = failure.text(); !cause.empty()) {
        throw InputError(fmt::format("cannot run {}: {}; is it installed?", command[0],
                                     std::strerror(static_cast<unsigned char>(cause[0]))));
    }
    return {exit_code, output.text(), errors.text()};
}

}  // namespace boardless
