#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/board/board.hpp"
#include "sim/cli/flags.hpp"
#include "sim/cli/run_feature.hpp"

namespace boardless {

/// The options that say how firmware is built and what it runs on. `test` has them too.
struct BoardChoice {
    ProjectChoice project;
    BoardOptions board;
    std::optional<std::uint64_t> seed;  ///< Goes before the scenario's and that of `board`.

    void declare(Flags& flags);
};

/// The options that `run`, `profile` and `debug` share. It must not move between declare() and the parsing.
struct RunOptions : BoardChoice {
    std::optional<Time> duration;
    std::filesystem::path scenario;  ///< Each path is empty unless it was given.
    std::filesystem::path record;
    std::filesystem::path screenshot;
    std::filesystem::path report;
    std::vector<std::string> print;
    bool strict = false;
    bool watch = false;  ///< Only `run` declares this.
    /// Those that every run has, such as --vcd, --serial and --gif. declare() adds them.
    std::vector<std::shared_ptr<RunFeature>> features;

    void declare(Flags& flags);
};

enum class StopReason { Time, Returned, Scenario, Closed, Fault };

/// One run of a project, from its options to its exit code. UART output goes to standard output.
class Run {
public:
    /// Loads, builds and wires the project, checks the scenario, the names and the output paths, and attaches the
    /// features. `extra_features` must outlive the run. Throws InputError.
    explicit Run(const RunOptions& options, const std::vector<RunFeature*>& extra_features = {},
                 Probes least_probes = Probes::None);
    ~Run();
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    /// Another one after each rebuild(); features hear of that through detach() and attach().
    Board& board();

    /// Runs to `end`, playing the scenario and ticking features. Stops early if the run ends, or if an observer
    /// calls interrupt().
    void advance_to(Time end);
    /// For observers: makes advance_to() return at this cycle.
    void interrupt();
    /// Nothing while the run can go on. Ctrl-C is `Closed`.
    std::optional<StopReason> stop_reason() const;
    bool ended() const { return stop_reason().has_value(); }
    /// The message of the scenario step that failed, if one has.
    std::optional<std::string> failure() const;

    // What a person does. Each also goes into the recording; while one is made, each first runs on to the next whole
    // millisecond, to keep the file readable.
    void set_control(Part& part, std::string_view name, double value);
    /// The reset button. It also revives firmware that has returned or faulted.
    void reset();
    bool is_recording() const;
    /// Lets the first display settle, and adds a check of its picture to the recording. Returns the reference's path,
    /// or nothing if there is no recording or no display.
    std::optional<std::filesystem::path> check_picture();

    /// Whether a file of the project, the scenario or the firmware has changed since the last build or attempt.
    /// Needs RunOptions::watch. Costs one stat() a file.
    bool inputs_changed() const;
    /// Starts again from the files as they are now. If they are wrong, returns the error (which it also prints) and
    /// keeps the old board.
    std::optional<std::string> rebuild();

    /// Runs at full speed until the run ends: for 10 s if there is neither --for nor a scenario.
    void run_headless();
    /// Prints variables and diagnostics, finishes the features, and writes the screenshot, the recording and the
    /// report. A run that has not ended counts as `Closed`. Returns the exit code.
    int finish();

private:
    struct State;

    void reach(Time time);
    Time reach_input_time();

    std::unique_ptr<State> state_;
};

}  // namespace boardless
