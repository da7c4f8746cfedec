#pragma once

#include <memory>
#include <string>

#include "sim/cli/flags.hpp"

namespace boardless {

/// One word after `boardless`.
class Command {
public:
    struct Help {
        std::string name;
        std::string summary;
        std::string example;
    };

    virtual ~Command() = default;
    virtual Help help() const = 0;
    virtual void declare(Flags& flags) = 0;
    /// Returns the exit code, or throws InputError.
    virtual int execute() = 0;
};

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_profile_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_init_command();
std::unique_ptr<Command> make_debug_command();

/// Whether Ctrl-C or SIGTERM has asked the program to stop. Long loops check it, and then finish as usual.
bool stop_requested();

}  // namespace boardless
