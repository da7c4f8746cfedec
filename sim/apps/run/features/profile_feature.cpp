#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "sim/apps/run/run_feature.hpp"
#include "sim/apps/run/run_inputs.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/quantities.hpp"
#include "sim/tools/profile/baseline.hpp"
#include "sim/tools/profile/estimate_check.hpp"
#include "sim/tools/profile/output/callgrind.hpp"
#include "sim/tools/profile/output/chrome_trace.hpp"
#include "sim/tools/profile/output/disassembly.hpp"
#include "sim/tools/profile/output/frame_table.hpp"
#include "sim/tools/profile/output/html/page.hpp"
#include "sim/tools/profile/output/json_report.hpp"
#include "sim/tools/profile/output/summary.hpp"
#include "sim/tools/profile/output/text.hpp"
#include "sim/tools/profile/profiler.hpp"

namespace boardless {
namespace {

constexpr std::string_view kStandardOutput = "-";
constexpr std::size_t kChangesShown = 10;

struct Output {
    const char* option;
    const char* placeholder;
    const char* help;
    std::string (*format)(const Profile&);
    OutputKind kind;
    std::string path;
};

double take_percent(const std::string& text) {
    const std::optional<double> percent = parse_percent(text);
    if (!percent) {
        throw InputError(fmt::format("--fail-over takes a percentage such as 5%, not '{}'", text));
    }
    return *percent;
}

/// The same run from the sources, with no output.
Profile estimate_run(const RunOptions& given) {
    RunOptions options{given, given.duration, given.scenario};
    options.project.ignores_binary = true;
    options.probes = Probes::Lines;
    Run run(RunInputs::load(options));
    Profiler profiler(run.board());
    run.run_to_end();
    return profiler.finish();
}

/// The shell command that makes the same run in the window. Its paths are as they were typed.
std::string window_command(const RunOptions& options) {
    std::vector<std::string> words;
    for (const std::filesystem::path& path : options.project.paths) {
        words.push_back(path.string().starts_with('-') ? "." / path : path);
    }
    std::ranges::copy(options.arguments(), std::back_inserter(words));
    if (!options.scenario.empty()) {
        words.insert(words.end(), {"--scenario", options.scenario});
    }
    // Without it, the run would end with its scenario.
    if (!options.scenario.empty() && options.duration) {
        words.insert(words.end(), {"--for", format_duration(*options.duration)});
    }
    std::string command = "boardless run";
    for (const std::string& word : words) {
        command += ' ' + quote_for_shell(word);
    }
    return command;
}

bool keeps_budget(const FrameProfile& frames) {
    const FrameSummary& summary = frames.summary;
    if (frames.wanted_rate && !frames.source.empty() && !frames.is_automatic && summary.count == 0) {
        std::cerr << "boardless: error: no frame ran, so --strict cannot tell that `rate` is kept; look for a hang in "
                     "the start-up code, or give a longer --for\n";
        return false;
    }
    if (summary.over_budget > 0) {
        std::cerr << fmt::format(
            "boardless: error: {} of {} frames went over budget, which --strict forbids; {}{}\n", summary.over_budget,
            summary.count, describe_excess(frames.worst.front().frame, summary.budget),
            frames.wanted_rate ? "" : ", which is the median interval; set `rate` under [profile]");
    }
    return summary.over_budget == 0;
}

class ProfileFeature : public RunFeature {
public:
    void declare(Flags& flags) override {
        for (Output& output : outputs_) {
            flags.value(output.option, output.placeholder, output.path, output.help);
        }
        flags.value("--frames", "FILE.csv", frames_path_, "Write a row for each frame, with its watched functions");
        flags.value("--trace", "FILE.json", trace_path_, "Write a trace for Perfetto or chrome://tracing");
        flags.time("--trace-from", [this](Time time) { trace_from_ = time; }, "Start the trace at this simulated time");
        flags.value(
            "--top", "N", [this](const std::string& text) { top_ = whole_number("--top", text, 0, UINT32_MAX); },
            "List this many functions, and the watched ones (default: what fits a screen)");
        flags.toggle("--estimate", wants_estimate_, "With --binary: run the sources too, and show both side by side");
        flags.value("--baseline", "OLD.json", baseline_path_, "Show what grew and shrank since that report");
        flags.value(
            "--fail-over", "PERCENT", [this](const std::string& text) { limit_percent_ = take_percent(text); },
            "Fail if frames got fewer, or they, the run or a watched or busy function slower, by more than this");
    }

    void check_options() const override {
        if (limit_percent_ && baseline_path_.empty()) {
            throw InputError("--fail-over has nothing to compare with; add --baseline OLD.json");
        }
        if (trace_from_ && trace_path_.empty()) {
            throw InputError("--trace-from has no trace to start; add --trace FILE.json");
        }
    }

    std::vector<OutputFile> outputs() const override {
        std::vector<OutputFile> files{{"--trace", trace_path_, OutputKind::Trace},
                                      {"--frames", frames_path_, OutputKind::Frames}};
        for (const Output& output : outputs_) {
            files.push_back({output.option, output.path == kStandardOutput ? "" : output.path, output.kind});
        }
        return files;
    }

    void protect_inputs(OutputGuard& guard, const Project& /*project*/) const override {
        guard.protect(baseline_path_, "the baseline");
    }

    Probes probes() const override { return Probes::Lines; }

    void prepare(const RunOptions& options, const Project& project) override {
        is_strict_ = options.strict;
        window_command_ = window_command(options);
        if (!wants_estimate_) {
            return;
        }
        if (project.binary.empty() || project.build.sources.empty()) {
            throw InputError(
                "--estimate needs the sources and their binary; name the project, and add --binary FILE.elf");
        }
        estimate_ = estimate_run(options);
    }

    void attach(Board& board) override {
        if (!baseline_path_.empty()) {
            baseline_ = read_baseline(baseline_path_);
        }
        if (!outputs_.back().path.empty() && board.project().binary.empty()) {
            throw InputError(
                "--disassembly needs the chip's own instructions; add --binary with the .elf that XC16 built");
        }
        profiler_.emplace(board, !outputs_.front().path.empty());
        if (!frames_path_.empty()) {
            frame_table_.emplace(profiler_->frames());
        }
        if (!trace_path_.empty()) {
            trace_.emplace(trace_path_, trace_from_.value_or(0), board, *profiler_);
        }
    }

    bool finish(Board& /*board*/, nlohmann::ordered_json& report) override {
        Profile profile = profiler_->finish();
        profile.window_command = window_command_;
        add_to_report(profile, report);
        std::cout << format_summary(profile, top_) << std::flush;
        if (estimate_) {
            compare_with_estimate(profile);
        }
        const bool has_passed = !baseline_ || compare_with_baseline(profile, report);
        const bool is_in_budget = !is_strict_ || keeps_budget(profile.frames);
        write_outputs(profile);
        return has_passed && is_in_budget;
    }

    void detach() override {
        trace_.reset();
        frame_table_.reset();
        profiler_.reset();
    }

private:
    void compare_with_estimate(const Profile& exact) const {
        std::cout << '\n' << format_estimates(*estimate_, exact, top_.value_or(SIZE_MAX)) << std::flush;
        if (const FunctionProfile* moved = find_moved_function(*estimate_, exact)) {
            std::cerr << fmt::format(
                "{}:{}: note: {} starts at another line in the binary, so the binary is stale and the errors above "
                "compare two programs; build it again\n",
                display_path(moved->path), moved->line, moved->name);
        }
    }

    bool compare_with_baseline(Profile& profile, nlohmann::ordered_json& report) const {
        const Comparison& comparison = profile.comparison.emplace(compare_figures(*baseline_, figures_of(report)));
        profile.limit_percent = limit_percent_;
        add_to_report(comparison, limit_percent_, report);
        std::cout << '\n' << format_comparison(comparison, limit_percent_, top_.value_or(kChangesShown)) << std::flush;
        const auto failed = std::ranges::find_if(comparison.changes, [&](const Change& change) {
            return limit_percent_ && change.exceeds(*limit_percent_);
        });
        if (failed == comparison.changes.end()) {
            return true;
        }
        const std::string amount = failed->before == 0 ? fmt::format("from 0 to {:g}", failed->after)
                                                       : fmt::format("by {:.1f}%", std::abs(failed->percent()));
        std::cerr << fmt::format("boardless: error: {} {} {} {} since {}, which is over the limit of {:g}%\n",
                                 failed->subject, failed->measure, failed->is_more_better ? "fell" : "grew", amount,
                                 baseline_path_, *limit_percent_);
        return false;
    }

    void write_outputs(const Profile& profile) {
        std::vector<std::function<void()>> writers{[this] { finish_trace(); }};
        if (frame_table_) {
            writers.emplace_back([&] { frame_table_->write(frames_path_, profile); });
        }
        for (const Output& output : outputs_) {
            if (output.path == kStandardOutput) {
                std::cout << '\n' << output.format(profile) << std::flush;
            } else if (!output.path.empty()) {
                writers.emplace_back([&] { write_file(output.path, output.format(profile)); });
            }
        }
        write_each(writers);
    }

    void finish_trace() {
        if (const Time full_at = trace_ ? trace_->finish() : kNever; full_at != kNever) {
            std::cerr << fmt::format(
                "boardless: note: the trace is full at {:.3f} s, with {} slices; --trace-from shows a later part\n",
                to_seconds(full_at), ChromeTrace::kMaxSlices);
        }
    }

    std::array<Output, 4> outputs_{{
        {"--html", "FILE.html", "Write a page with frames, flame graph, histograms and source", format_html_page,
         OutputKind::ProfilePage},
        {"--callgrind", "FILE", "Write the profile for callgrind_annotate or KCachegrind", format_callgrind,
         OutputKind::Callgrind},
        {"--annotate", "FILE", "Write the source with cycles and hits ('-': standard output)", format_annotated_source,
         OutputKind::Annotation},
        {"--disassembly", "FILE", "Write a binary's instructions with their cycles ('-': standard output)",
         format_disassembly, OutputKind::Disassembly},
    }};
    std::string frames_path_;
    std::string trace_path_;
    std::optional<Time> trace_from_;
    std::optional<std::size_t> top_;
    std::string baseline_path_;
    std::optional<double> limit_percent_;
    bool wants_estimate_ = false;
    bool is_strict_ = false;
    std::string window_command_;

    std::optional<Profile> estimate_;
    std::optional<ReportFigures> baseline_;
    std::optional<Profiler> profiler_;
    std::optional<FrameTable> frame_table_;
    std::optional<ChromeTrace> trace_;
};

}  // namespace

std::unique_ptr<RunFeature> make_profile_feature() {
    return std::make_unique<ProfileFeature>();
}

}  // namespace boardless
