#include "sim/apps/run/headless_run.hpp"

#include <chrono>
#include <iostream>
#include <thread>

#include "sim/apps/run/restarting_run.hpp"
#include "sim/apps/run/run_outputs.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/signals.hpp"

namespace boardless {
namespace {

/// False if Ctrl-C comes first.
bool wait_for_next_build(RestartingRun& runs) {
    if (!stop_requested()) {
        std::cerr << "boardless: waiting for a change; Ctrl-C ends\n";
    }
    while (!stop_requested() && !runs.poll()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(runs.is_building() ? 10 : 100));
    }
    return !stop_requested();
}

int run_to_exit_code(RestartingRun& runs) {
    if (runs.error()) {
        return kExitBadInput;
    }
    History& run = *runs.current();
    run.go_on(&Run::run_to_end);
    const int exit_code = runs.finish();
    run.ask(&RunOutputs::print_duration);
    return exit_code;
}

}  // namespace

int run_headless(RunOptions options) {
    options.rewinding_barred_by = "--headless";
    RestartingRun runs(options);
    int exit_code = run_to_exit_code(runs);
    while (options.watch && wait_for_next_build(runs)) {
        exit_code = run_to_exit_code(runs);
    }
    return exit_code;
}

}  // namespace boardless
