#include "sim/cli/window_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/cli/command.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"
#include "sim/window/play/console.hpp"
#include "sim/window/play/controls.hpp"
#include "sim/window/play/cost_history.hpp"
#include "sim/window/play/playback.hpp"

namespace boardless {
namespace {

using namespace gui;

namespace fs = std::filesystem;

constexpr const char* kRemedy = "add --headless to run without a window";
constexpr const char* kBuildFailed = "The build failed. Save a fix and it runs again.\n";

/// What the window keeps for each board that --watch makes.
class BoardViews : public RunFeature {
public:
    void declare(Flags& /*flags*/) override {}
    Probes probes() const override { return Probes::Calls; }

    void attach(Board& board) override {
        controls.emplace(board.parts());
        costs.emplace(board, [this] { frame_ended(); });
        console = {};
        uarts_.clear();
        board.watch_serial([this](int uart, std::uint8_t byte, Time /*time*/) {
            uarts_.insert(uart);
            console.put(byte);
        });
    }
    void detach() override {
        costs.reset();
        controls.reset();
    }

    std::string console_title() const {
        std::string title;
        for (const int uart : uarts_) {
            title += fmt::format("{}UART{}", title.empty() ? "" : ", ", uart);
        }
        return title;
    }

    std::function<void()> frame_ended = [] {};
    std::optional<Controls> controls;
    std::optional<CostHistory> costs;
    Console console;

private:
    std::set<int> uarts_;
};

std::vector<DisplayView> display_views(Board& board, bool touch_screen) {
    std::vector<DisplayView> views;
    for (const auto& part : board.parts()) {
        if (const Display* display = part->display()) {
            views.push_back({part->id() + " · " + to_upper(part->type()), display->technology(), display->picture()});
        }
    }
    if (touch_screen && !views.empty()) {
        const auto tft = std::ranges::find(views, Display::Technology::ColorTft, &DisplayView::technology);
        (tft == views.end() ? views.front() : *tft).takes_touch = true;
    }
    return views;
}

class RunPlayback : public Playback {
public:
    RunPlayback(Window& window, Run& run, BoardViews& views, const RunOptions& options)
        : Playback(window), run_(run), views_(views), options_(options) {
        views_.frame_ended = [this] {
            if (end_step()) {
                interrupted_ = true;
                run_.interrupt();
            }
        };
    }
    ~RunPlayback() override {
        views_.frame_ended = [] {};
    }

private:
    Time now() override { return run_.board().now(); }
    Time longest_step() override { return views_.costs->has_frames() ? kSecond : Playback::longest_step(); }

    void advance_to(Time end) override {
        Controls& controls = *views_.controls;
        for (interrupted_ = false; now() < end && !run_.ended() && !interrupted_;) {
            if (controls.next_due() <= now()) {
                const Controls::Change change = controls.pop();
                run_.set_control(*change.part, change.name, change.value);
            } else {
                run_.advance_to(std::min(end, controls.next_due()));
            }
        }
    }

    std::optional<Message> ending() override {
        if (build_error_) {
            return Message{Tone::Error, "build failed"};
        }
        if (!run_.ended()) {
            return std::nullopt;
        }
        if (run_.stop_reason() == StopReason::Fault) {
            return Message{Tone::Error, "fault"};
        }
        if (run_.failure()) {
            return Message{Tone::Error, "scenario failed"};
        }
        return Message{Tone::Plain, run_.stop_reason() == StopReason::Returned ? "main returned" : "finished"};
    }

    // The window stays to show how the firmware ended, unless the command line set a time limit.
    bool wants_to_close() override {
        const bool played_out = run_.stop_reason() == StopReason::Scenario && !run_.failure();
        return stop_requested() || (run_.ended() && !options_.watch && (options_.duration || played_out));
    }

    void take(const Input& input) override {
        views_.controls->take(input, now());
        const auto* request = std::get_if<Request>(&input);
        if (request != nullptr && *request == Request::Reset) {
            run_.reset();
            notify({Tone::Plain, "Reset"});
        } else if (request != nullptr && *request == Request::Check) {
            check_picture();
        }
    }

    void check_picture() {
        if (!run_.is_recording()) {
            notify({Tone::Warning, "Start with --record FILE to add picture checks"});
            return;
        }
        try {
            const std::optional<fs::path> path = run_.check_picture();
            notify(path ? Message{Tone::Good, "Added a check against " + display_path(*path)}
                        : Message{Tone::Warning, "There is no picture to check"});
        } catch (const InputError& error) {
            notify({Tone::Error, error.what()});
        }
    }

    void rebuild_if_changed() {
        constexpr int kTicksBetweenLooks = 6;
        if (options_.watch && ++ticks_ % kTicksBetweenLooks == 0 && run_.inputs_changed()) {
            show_state({Tone::Warning, "building"});
            build_error_ = run_.rebuild();
            notify({Tone::Good, build_error_ ? "" : "Rebuilt and restarted"});
        }
    }

    std::string alert() {
        if (build_error_) {
            return kBuildFailed + *build_error_;
        }
        const std::vector<Diagnostic>& all = run_.board().log().diagnostics();
        const auto error = std::ranges::find(all.rbegin(), all.rend(), Severity::Error, &Diagnostic::severity);
        if (run_.stop_reason() == StopReason::Fault && error != all.rend()) {
            return "The firmware has stopped. R resets the chip.\n" + format_diagnostic(*error);
        }
        return run_.failure() ? "A step of the scenario failed.\n" + *run_.failure() : "";
    }

    void update(Scene& scene) override {
        rebuild_if_changed();
        Board& board = run_.board();
        scene.title = board.project().name;
        scene.subtitle = fmt::format("{}  ·  {:.4g} MIPS  ·  -O{}{}{}", board.device().name,
                                     board.clock().frequency().hertz() / 1e6, board.project().build.level,
                                     options_.board.rtl ? "  ·  RTL" : "", options_.watch ? "  ·  watching" : "");
        scene.recording = run_.is_recording();
        scene.displays = display_views(board, views_.controls->has_touch_screen());
        scene.gadgets = views_.controls->views(now());
        scene.costs = views_.costs->view();
        scene.console_title = views_.console_title();
        scene.console = views_.console.lines();
        scene.diagnostics = latest_diagnostics(board.log());
        scene.alert = alert();

        std::vector<KeyHint> keys = {{"R", "reset"}};
        if (scene.recording) {
            keys.push_back({"C", "check picture"});
        }
        if (views_.controls->has_touch_screen()) {
            keys.push_back({"Mouse", "touch"});
        }
        scene.keys = key_hints(keys);
    }

    Run& run_;
    BoardViews& views_;
    const RunOptions& options_;
    std::optional<std::string> build_error_;
    bool interrupted_ = false;
    unsigned ticks_ = 0;
};

/// Shows why the first build of --watch failed, until a file beside the project's own is saved.
class FixWaiter : public Playback {
public:
    FixWaiter(Window& window, const Project& project) : Playback(window), title_(project.name) {
        folders_.insert(project.build.include_folders.begin(), project.build.include_folders.end());
        for (const auto* files : {&project.files, &project.build.sources}) {
            for (const fs::path& file : *files) {
                folders_.insert(file.parent_path());
            }
        }
    }

    /// False if the user has given up.
    bool wait(const InputError& error, fs::file_time_type build_start) {
        error_ = error.what();
        saved_at_ = save_times();
        // A save that came during the build may not be in it.
        const auto late = saved_at_.upper_bound(build_start);
        if (late != saved_at_.end() && *late <= fs::file_time_type::clock::now()) {
            return true;
        }
        play();
        return !stop_requested() && saved_at_ != save_times();
    }

private:
    Time now() override { return 0; }
    void advance_to(Time /*end*/) override {}
    std::optional<Message> ending() override { return Message{Tone::Error, "build failed"}; }
    bool wants_to_close() override { return stop_requested() || saved_at_ != save_times(); }
    void update(Scene& scene) override {
        scene.title = title_;
        scene.alert = kBuildFailed + error_;
        scene.keys = {{"Esc", "quit"}};
    }

    std::set<fs::file_time_type> save_times() const {
        static const std::set<std::string> kInputTypes = {".c", ".h", ".s", ".inc", ".toml", ".yaml", ".v", ".sv"};
        std::set<fs::file_time_type> times;
        std::error_code ignored;
        for (const fs::path& folder : folders_) {
            for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
                if (kInputTypes.contains(to_lower(entry.path().extension().string()))) {
                    times.insert(entry.last_write_time(ignored));
                }
            }
        }
        return times;
    }

    std::string title_;
    std::string error_;
    std::set<fs::path> folders_;
    std::set<fs::file_time_type> saved_at_;
};

}  // namespace

int run_in_window(const RunOptions& options) {
    BoardViews views;
    std::optional<Window> window;
    std::optional<FixWaiter> waiter;
    std::optional<Run> run;
    while (!run) {
        const fs::file_time_type build_start = fs::file_time_type::clock::now();
        try {
            run.emplace(options, std::vector<RunFeature*>{&views});
        } catch (const InputError& error) {
            if (!options.watch) {
                throw;
            }
            if (!waiter) {
                const Project project = load_project(options.project, part_types());
                waiter.emplace(window.emplace(kRemedy), project);
            }
            fmt::print(stderr, "{}\n", error.what());
            if (!waiter->wait(error, build_start)) {
                return kExitBadInput;
            }
        }
    }
    RunPlayback(window ? *window : window.emplace(kRemedy), *run, views, options).play();
    return run->finish();
}

}  // namespace boardless
