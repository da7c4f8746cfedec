// Stands in for the commands and features that are not written yet.

#include "sim/cli/command.hpp"
#include "sim/cli/run.hpp"
#include "sim/support/input_error.hpp"

namespace boardless {

#ifndef HAS_profile_command
std::unique_ptr<Command> make_profile_command() {
    return nullptr;
}
#endif
#ifndef HAS_replay_command
std::unique_ptr<Command> make_replay_command() {
    return nullptr;
}
#endif
#ifndef HAS_debug_command
std::unique_ptr<Command> make_debug_command() {
    return nullptr;
}
#endif
#ifndef HAS_trace_feature
std::unique_ptr<RunFeature> make_trace_feature() {
    return nullptr;
}
#endif
#ifndef HAS_serial_feature
std::unique_ptr<RunFeature> make_serial_feature() {
    return nullptr;
}
#endif
#ifndef HAS_window_run
int run_in_window(const RunOptions& /*options*/) {
    throw InputError("this build has no window; add --headless");
}
#endif

}  // namespace boardless
