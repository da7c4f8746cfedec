#include "sim/engine/source/compiler/parse/clang/crash_guard.hpp"

#include <unistd.h>

#include <tuple>

#include "sim/support/input_error.hpp"

namespace boardless::compiler {
namespace {

constexpr std::size_t kSignalStackBytes = 64U << 10U;

thread_local const std::string* crash_error = nullptr;

void report_crash(int signal) {
    if (crash_error != nullptr) {
        std::ignore = write(STDERR_FILENO, crash_error->data(), crash_error->size());
        _exit(kExitBadInput);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

CrashGuard::CrashGuard(const std::string& file)
    : error_(
          InputError(file, 0, "Clang crashed on this file; split up any expression of many thousands of terms").what()),
      signal_stack_(kSignalStackBytes) {
    const stack_t stack{.ss_sp = signal_stack_.data(), .ss_size = signal_stack_.size()};
    sigaltstack(&stack, &old_signal_stack_);
    struct sigaction action{};
    action.sa_handler = report_crash;
    action.sa_flags = SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
    crash_error = &error_;
}

CrashGuard::~CrashGuard() {
    crash_error = nullptr;
    sigaltstack(&old_signal_stack_, nullptr);
}

}  // namespace boardless::compiler
