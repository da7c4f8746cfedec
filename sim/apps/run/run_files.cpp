#include "sim/apps/run/run_files.hpp"

#include "sim/support/input_error.hpp"
#include "sim/tools/scenario/recorder.hpp"
#include "sim/tools/scenario/scenario_files.hpp"

namespace boardless {

void check_run_files(const RunOptions& options) {
    if (options.force && options.record.empty()) {
        throw InputError("--force lets --record replace a scenario; add --record FILE.yaml, or leave it out");
    }
    check_run_files(options, {}, nullptr, {});
    // Only here, since each restart of a watched run writes its recording again.
    if (!options.force && holds_output(options.record, OutputKind::Scenario)) {
        throw InputError(options.record, 0,
                         "--record would replace this scenario; choose another path, or add --force to replace it");
    }
}

void check_run_files(const RunOptions& options, const Project& project, const Program* program,
                     const Scenario& scenario) {
    OutputGuard guard;
    protect_inputs(guard, project, program, scenario);
    std::vector<OutputFile> outputs{{"--screenshot", options.screenshot, OutputKind::Picture},
                                    {"--report", options.report, OutputKind::Report},
                                    {"--record", options.record, OutputKind::Scenario}};
    for (const auto& feature : options.features) {
        feature->protect_inputs(guard, project);
        std::ranges::copy(feature->outputs(), std::back_inserter(outputs));
    }
    claim_saved_pictures(guard, project, scenario);
    for (const OutputFile& output : outputs) {
        if (!options.record.empty() && Recorder::may_write(options.record, output.path)) {
            guard.protect(output.path, "a picture of --record");
        }
        claim_output(guard, output, project.folder);
    }
}

}  // namespace boardless
