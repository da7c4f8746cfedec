#include "sim/cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "sim/cli/command.hpp"
#include "sim/cli/report.hpp"
#include "sim/cli/run_inputs.hpp"
#include "sim/picture/png.hpp"
#include "sim/scenario/player.hpp"
#include "sim/scenario/recorder.hpp"
#include "sim/scenario/reference.hpp"
#include "sim/scenario/settling.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless {
namespace {

constexpr Time kUsualDuration = 10 * kSecond;
/// The board stops this often, so that Ctrl-C is seen and UART output is flushed.
constexpr Time kSlice = 50 * kMillisecond;
constexpr Time kLongestSettling = kSecond;

}  // namespace

struct Run::State {
    ~State() { power_off(); }

    void power_on();
    void power_off();
    void catch_up();
    void print_variables();
    bool print_problems();

    RunOptions options;
    std::vector<RunFeature*> features;
    Probes least_probes = Probes::None;
    FileWatch watch;
    RunInputs inputs;

    std::unique_ptr<Board> board;
    std::unique_ptr<ScenarioPlayer> player;
    std::optional<Recorder> recorder;
    std::vector<RunFeature*> attached;
    bool interrupted = false;
    bool output_line_is_open = false;
    bool has_printed_problems = false;
};

void Run::State::power_on() {
    board = std::make_unique<Board>(inputs.project, inputs.firmware, inputs.board);
    has_printed_problems = false;
    if (!options.screenshot.empty() && board->first_display() == nullptr) {
        throw InputError("--screenshot needs a display, and the board has none");
    }
    board->watch_serial([this](int /*uart*/, std::uint8_t byte, Time /*time*/) {
        std::putchar(byte);
        output_line_is_open = byte != '\n';
    });
    player = std::make_unique<ScenarioPlayer>(*board);
    player->add(inputs.scenario.steps, inputs.scenario.file);
    remove_leftovers(inputs.scenario);
    if (!options.record.empty()) {
        recorder.emplace(inputs.recording_heading(options.record));
        player->watch_inputs([this](const Step& step) { recorder->add(step, board->now()); });
    }
    for (RunFeature* feature : features) {
        feature->attach(*board);
        attached.push_back(feature);
    }
}

void Run::State::power_off() {
    for (; !attached.empty(); attached.pop_back()) {
        attached.back()->detach();
    }
    player.reset();
    board.reset();
}

void Run::State::catch_up() {
    player->play();
    for (RunFeature* feature : features) {
        if (feature->next_tick() <= board->now()) {
            feature->tick(*board);
        }
    }
    std::fflush(stdout);
}

void Run::State::print_variables() {
    for (const auto& [label, variable] : inputs.printed) {
        std::cout << (std::exchange(output_line_is_open, false) ? "\n" : "") << label << " = "
                  << variable.text(board->cpu().memory()) << std::endl;
    }
}

/// Returns whether any of them fails the run.
bool Run::State::print_problems() {
    std::string text;
    bool has_failed = !player->outcome().failures.empty();
    for (const Diagnostic& diagnostic : board->log().diagnostics()) {
        text += format_diagnostic(diagnostic) + "\n";
        has_failed = has_failed || diagnostic.severity == Severity::Error ||
                     (options.strict && is_unexpected(diagnostic, inputs.scenario.allow));
    }
    for (const Failure& failure : player->outcome().failures) {
        text += format_failure(failure, inputs.scenario.file) + "\n";
    }
    if (!player->has_finished()) {
        text += fmt::format("{}:{}: note: the run ended in this step, before the end of the scenario\n",
                            display_path(inputs.scenario.file), player->line());
    }
    if (!std::exchange(has_printed_problems, true)) {
        std::cerr << text;
    }
    return has_failed;
}

Run::Run(const RunOptions& options, const std::vector<RunFeature*>& extra_features, Probes least_probes)
    : state_(std::make_unique<State>()) {
    State& run = *state_;
    run.options = options;
    std::ranges::transform(options.features, std::back_inserter(run.features),
                           [](const auto& own) { return own.get(); });
    std::ranges::copy(extra_features, std::back_inserter(run.features));
    run.least_probes = least_probes;
    for (const RunFeature* feature : run.features) {
        run.least_probes = std::max(run.least_probes, feature->probes());
    }
    for (const std::filesystem::path& output : {options.record, options.screenshot, options.report}) {
        check_writable(output);
    }
    run.inputs = RunInputs::load(options, run.least_probes, run.watch);
    run.power_on();
}

Run::~Run() = default;

Board& Run::board() {
    return *state_->board;
}

void Run::advance_to(Time end) {
    State& run = *state_;
    run.interrupted = false;
    end = std::min(end, run.options.duration.value_or(kNever));
    for (run.catch_up(); !ended() && !run.interrupted && board().now() < end; run.catch_up()) {
        Time next = std::min({end, board().now() + kSlice, run.player->next_time()});
        for (const RunFeature* feature : run.features) {
            next = std::min(next, std::max(feature->next_tick(), board().now() + kNanosecond));
        }
        board().run_until(next);
    }
}

void Run::interrupt() {
    state_->interrupted = true;
    board().cpu().pause();
}

std::optional<StopReason> Run::stop_reason() const {
    const State& run = *state_;
    if (const CpuState cpu = run.board->cpu().state(); cpu != CpuState::Running) {
        return cpu == CpuState::Returned ? StopReason::Returned : StopReason::Fault;
    }
    if (!run.options.scenario.empty() && run.player->has_finished() && (!run.options.duration || failure())) {
        return StopReason::Scenario;
    }
    if (run.board->now() >= run.options.duration.value_or(kNever)) {
        return StopReason::Time;
    }
    return stop_requested() ? std::optional(StopReason::Closed) : std::nullopt;
}

std::optional<std::string> Run::failure() const {
    const std::vector<Failure>& failures = state_->player->outcome().failures;
    return failures.empty() ? std::nullopt
                            : std::optional(format_failure(failures.front(), state_->inputs.scenario.file));
}

bool Run::is_recording() const {
    return state_->recorder.has_value();
}

// Unlike advance_to(), this goes on after an interrupt().
void Run::reach(Time time) {
    while (!ended() && board().now() < time) {
        advance_to(time);
    }
}

Time Run::reach_input_time() {
    if (is_recording()) {
        reach((board().now() + kMillisecond - 1) / kMillisecond * kMillisecond);
    }
    return board().now();
}

void Run::set_control(Part& part, std::string_view name, double value) {
    const Time now = reach_input_time();
    part.set_control(name, value, now);
    if (is_recording()) {
        state_->recorder->add(Step::set_control(part, name, value), now);
    }
}

void Run::reset() {
    const Time now = reach_input_time();
    board().reset();
    if (is_recording()) {
        state_->recorder->add(Step::of("reset"), now);
    }
}

std::optional<std::filesystem::path> Run::check_picture() {
    const auto part =
        std::ranges::find_if(board().parts(), [](const auto& each) { return each->display() != nullptr; });
    if (!is_recording() || part == board().parts().end()) {
        return std::nullopt;
    }
    const Time start = reach_input_time();
    // A scenario that is playing may make inputs meanwhile, which one step could not hold.
    const bool is_alone = state_->player->has_finished();
    Settling settling(*(*part)->display(), start);
    std::optional<Time> next = settling.look(start);
    for (; next && !ended() && *next <= start + kLongestSettling; next = settling.look(board().now())) {
        reach(*next);
    }
    return state_->recorder->add_picture(**part, is_alone && !next ? start : board().now(), board().now());
}

bool Run::inputs_changed() const {
    return state_->watch.has_changed();
}

std::optional<std::string> Run::rebuild() {
    State& run = *state_;
    std::optional<RunInputs> old;
    run.watch.refresh();
    try {
        RunInputs fresh = RunInputs::load(run.options, run.least_probes, run.watch);
        run.print_problems();
        run.power_off();
        old = std::exchange(run.inputs, std::move(fresh));
        run.power_on();
        return std::nullopt;
    } catch (const InputError& error) {
        std::cerr << error.what() << '\n';
        // Only one board can exist, so a name that the new one lacks is found when the old one has gone.
        if (old) {
            run.power_off();
            run.inputs = *std::move(old);
            run.power_on();
        }
        return error.what();
    }
}

void Run::run_headless() {
    RunOptions& options = state_->options;
    if (!options.duration && options.scenario.empty()) {
        options.duration = kUsualDuration;
    }
    do {
        advance_to(kNever);
    } while (!ended());
}

int Run::finish() {
    State& run = *state_;
    const RunOptions& options = run.options;
    run.print_variables();
    bool has_failed = run.print_problems();
    nlohmann::ordered_json report = make_report(board(), stop_reason().value_or(StopReason::Closed), run.inputs.printed,
                                                run.player->outcome().failures);
    if (run.recorder && !run.recorder->write(board().now())) {
        std::cerr << display_path(options.record)
                  << ": warning: the recording is too long to play; cut steps from its end\n";
    }
    for (RunFeature* feature : run.features) {
        has_failed = !feature->finish(board(), report) || has_failed;
    }
    if (!options.screenshot.empty()) {
        write_png(options.screenshot, board().first_display()->picture());
    }
    if (!options.report.empty()) {
        std::fflush(stdout);
        write_file(options.report, format_report(report));
    }
    return has_failed ? kExitFailed : kExitFine;
}

}  // namespace boardless
