#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "peripherals/core/source_place.hpp"

namespace boardless {

enum ExitCode : int { kExitFine = 0, kExitFailed = 1, kExitBadInput = 2 };

/// The user's input is wrong: exit code 2. what() is ready to print.
class InputError : public std::runtime_error {
public:
    /// `message` says what is wrong and what to change. Without a file it follows "boardless: error: ".
    explicit InputError(const std::string& message) : InputError(SourcePlace(), message) {}
    /// A `line` of 0 means the whole file.
    InputError(const std::filesystem::path& file, int line, const std::string& message)
        : InputError(SourcePlace{file, line}, message) {}
    InputError(const SourcePlace& place, const std::string& message);

    /// Without its place and "error: ", for an error that is passed on with another place.
    std::string message() const { return what() + message_start_; }

    /// For text that already has its places, such as a compiler's output.
    static InputError verbatim(const std::string& text) { return InputError(std::runtime_error(text)); }

protected:
    explicit InputError(const std::runtime_error& text) : std::runtime_error(text) {}

private:
    std::size_t message_start_ = 0;
};

/// Ctrl-C or another request to stop came before the input was ready: exit code 1.
class Interrupted : public InputError {
public:
    explicit Interrupted(const std::string& text) : InputError(std::runtime_error(text)) {}
};

}  // namespace boardless
