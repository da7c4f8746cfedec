#include "sim/apps/run/run.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "sim/support/diagnostic_text.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/picture/png.hpp"
#include "sim/support/signals.hpp"
#include "sim/tools/scenario/player.hpp"
#include "sim/tools/scenario/recorder.hpp"
#include "sim/tools/scenario/reference.hpp"
#include "sim/tools/scenario/settling.hpp"

namespace boardless {
namespace {

constexpr Time kUsualDuration = 10 * kSecond;
/// The board stops this often, so that Ctrl-C is seen and UART output is flushed.
constexpr Time kSlice = 50 * kMillisecond;
constexpr Time kLongestSettling = kSecond;

bool outputs_are_joined() {
    struct stat output{};
    struct stat errors{};
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 && output.st_dev == errors.st_dev &&
           output.st_ino == errors.st_ino;
}

}  // namespace

struct Run::State {
    State(RunOptions its_options, RunInputs its_inputs)
        : options(std::move(its_options)), inputs(std::move(its_inputs)) {}
    ~State();

    void power_on();
    void catch_up();
    void print_variables();
    std::string unprinted_diagnostics();
    void print_message(const std::string& text);
    bool has_failed() const;

    RunOptions options;
    RunInputs inputs;
    std::unique_ptr<Session> session;
    Board* board = nullptr;
    Subscription serial_watch;
    std::unique_ptr<ScenarioPlayer> player;
    std::optional<Recorder> recorder;
    std::vector<RunFeature*> attached;
    bool interrupted = false;
    bool is_quiet = false;
    bool output_line_is_open = false;
    bool has_printed_problems = false;
    std::size_t diagnostics_printed = 0;
};

void Run::State::power_on() {
    for (const auto& feature : options.features) {
        feature->prepare(options, inputs.project);
    }
    session = std::make_unique<Session>(inputs.project, inputs.engine, inputs.board);
    board = &session->board();
    if (!options.screenshot.empty() && board->first_display() == nullptr) {
        throw InputError("--screenshot needs a display, and the board has none");
    }
    serial_watch = board->watch_serial([this](int /*uart*/, std::uint8_t byte, Time /*time*/) {
        if (!is_quiet) {
            std::putchar(byte);
            output_line_is_open = byte != '\n';
        }
    });
    player = std::make_unique<ScenarioPlayer>(*session);
    player->add(inputs.scenario.steps, inputs.scenario.file);
    remove_leftovers(inputs.scenario);
    if (!options.record.empty()) {
        recorder.emplace(inputs.recording_heading(options.record),
                         [this](const std::string& part, const std::string& control) {
                             return board->find_part(part)->find_control(control)->is_switch();
                         });
        session->watch_inputs([this](const JournalEntry& entry) { recorder->add(entry); });
        player->watch_feeds([this](const Step& step) { recorder->add(step, board->now()); });
    }
    for (const auto& feature : options.features) {
        feature->attach(*board);
        attached.push_back(feature.get());
    }
}

Run::State::~State() {
    for (; !attached.empty(); attached.pop_back()) {
        attached.back()->detach();
    }
}

void Run::State::catch_up() {
    player->play();
    for (const auto& feature : options.features) {
        if (feature->next_tick() <= board->now()) {
            feature->tick(*session);
        }
    }
    std::fflush(stdout);
    // A watched run ends only at the next save, when its lines may have moved.
    if (options.watch && !is_quiet) {
        print_message(unprinted_diagnostics());
    }
}

std::string Run::State::unprinted_diagnostics() {
    std::string text;
    for (const auto& diagnostics = board->log().diagnostics(); diagnostics_printed < diagnostics.size();) {
        text += format_diagnostic(diagnostics[diagnostics_printed++]) + "\n";
    }
    return text;
}

void Run::State::print_message(const std::string& text) {
    if (text.empty()) {
        return;
    }
    std::fflush(stdout);
    const bool ends_line = output_line_is_open && outputs_are_joined();
    output_line_is_open = output_line_is_open && !ends_line;
    std::cerr << (ends_line ? "\n" : "") << text;
}

void Run::State::print_variables() {
    for (const auto& [label, expression] : inputs.printed) {
        try {
            const std::string text = expression.evaluate(*board).text();
            std::cout << (std::exchange(output_line_is_open, false) ? "\n" : "") << label << " = " << text << std::endl;
        } catch (const ExpressionError& error) {
            print_message(fmt::format("boardless: error: --print {}: {}\n", label, error.what()));
        }
    }
}

bool Run::State::has_failed() const {
    const auto is_unreadable = [&](const PrintedVariable& each) { return !each.expression.locate(*board); };
    return !player->outcome().failures.empty() || std::ranges::any_of(inputs.printed, is_unreadable) ||
           (options.strict ? !session->unexpected(inputs.scenario.allow).empty() : session->has_error());
}

Run::Run(const RunOptions& options, RunInputs inputs) : state_(std::make_unique<State>(options, std::move(inputs))) {
    state_->power_on();
}

Run::~Run() = default;

Board& Run::board() {
    return *state_->board;
}

Session& Run::session() {
    return *state_->session;
}

void Run::set_quiet(bool is_quiet) {
    state_->is_quiet = is_quiet;
    if (!is_quiet && state_->diagnostics_printed != 0) {
        state_->unprinted_diagnostics();
    }
}

void Run::print_diagnostics() {
    state_->print_message(state_->unprinted_diagnostics());
}

void Run::advance_to(Time end) {
    State& run = *state_;
    run.interrupted = false;
    end = std::min(end, run.options.duration.value_or(kNever));
    for (run.catch_up(); !ended() && !run.interrupted && board().now() < end; run.catch_up()) {
        Time next = std::min({end, board().now() + kSlice, run.player->next_time()});
        for (const auto& feature : run.options.features) {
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

void Run::apply(const BoardInput& input) {
    reach_input_time();
    state_->session->apply(input);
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

void Run::run_to_end() {
    RunOptions& options = state_->options;
    if (!options.duration && options.scenario.empty()) {
        options.duration = kUsualDuration;
    }
    do {
        advance_to(kNever);
    } while (!ended());
}

void Run::print_problems() {
    State& run = *state_;
    if (std::exchange(run.has_printed_problems, true)) {
        return;
    }
    board().conclude();
    std::string text = run.unprinted_diagnostics();
    for (const Failure& failure : run.player->outcome().failures) {
        text += format_failure(failure, run.inputs.scenario.file) + "\n";
    }
    for (const auto& part : board().parts()) {
        if (const std::string reason = part->display() != nullptr ? part->display()->why_blank() : "";
            !reason.empty()) {
            text += fmt::format("boardless: note: '{}' shows nothing, because {}\n", part->id(), reason);
        }
    }
    if (!run.player->has_finished()) {
        text += fmt::format("{}:{}: note: the run ended in this step, before the end of the scenario\n",
                            display_path(run.inputs.scenario.file), run.player->line());
    }
    run.print_message(text);
    if (run.output_line_is_open && outputs_are_joined() && isatty(STDERR_FILENO) != 0) {
        std::cerr << '\n';
    }
}

int Run::finish() {
    State& run = *state_;
    const RunOptions& options = run.options;
    run.print_variables();
    print_problems();
    bool has_failed = run.has_failed();
    nlohmann::ordered_json report = make_report(board(), stop_reason().value_or(StopReason::Closed), run.inputs.printed,
                                                run.player->outcome().failures);
    if (run.recorder && !run.recorder->write(board().now())) {
        std::cerr << display_path(options.record)
                  << ": warning: the recording is too long to play; cut steps from its end\n";
    }
    for (const auto& feature : options.features) {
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
