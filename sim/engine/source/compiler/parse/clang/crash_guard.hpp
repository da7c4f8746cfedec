#pragma once

#include <csignal>
#include <string>
#include <vector>

namespace boardless::compiler {

/// While it exists, a crash of this thread ends the program with an error that names `file`. Clang's parser recurses
/// with no limit, so deeply nested source can overflow its stack.
class CrashGuard {
public:
    explicit CrashGuard(const std::string& file);
    ~CrashGuard();
    CrashGuard(const CrashGuard&) = delete;
    CrashGuard& operator=(const CrashGuard&) = delete;

private:
    std::string error_;
    std::vector<char> signal_stack_;
    stack_t old_signal_stack_{};
};

}  // namespace boardless::compiler
