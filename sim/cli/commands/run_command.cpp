#include <chrono>
#include <iostream>
#include <thread>

#include "sim/cli/command.hpp"
#include "sim/cli/run.hpp"
#include "sim/cli/window_run.hpp"
#include "sim/support/input_error.hpp"

namespace boardless {

namespace {

constexpr std::chrono::milliseconds kWatchInterval{100};

/// False if Ctrl-C comes first.
bool wait_for_change(const Run& run) {
    if (!stop_requested()) {
        std::cerr << "boardless: waiting for a change; Ctrl-C ends\n";
    }
    while (!stop_requested() && !run.inputs_changed()) {
        std::this_thread::sleep_for(kWatchInterval);
    }
    std::this_thread::sleep_for(kWatchInterval / 2);  // An editor may save in several steps.
    return !stop_requested();
}

class RunCommand : public Command {
public:
    Help help() const override {
        return {"run", "Run firmware in a window in real time, or headless at full speed",
                "boardless run my-project --headless --for 2s --screenshot lcd.png"};
    }

    void declare(Flags& flags) override {
        flags.toggle("--headless", headless_, "No window; run at full speed");
        flags.toggle("--watch", options_.watch, "Compile and start again whenever a file is saved");
        options_.declare(flags);
    }

    int execute() override {
        if (!headless_) {
            return run_in_window(options_);
        }
        Run run(options_);
        const auto run_once = [&run] {
            run.run_headless();
            return run.finish();
        };
        int exit_code = run_once();
        while (options_.watch && wait_for_change(run)) {
            exit_code = run.rebuild() ? kExitBadInput : run_once();
        }
        return exit_code;
    }

private:
    RunOptions options_;
    bool headless_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
    return std::make_unique<RunCommand>();
}

}  // namespace boardless
