#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "sim/apps/run/run_feature.hpp"
#include "sim/apps/run/run_inputs.hpp"
#include "sim/support/input_error.hpp"
#include "sim/tools/profile/baseline.hpp"
#include "sim/tools/profile/output/callgrind.hpp"
#include "sim/tools/profile/output/chrome_trace.hpp"
#include "sim/tools/profile/output/disassembly.hpp"
#include "sim/tools/profile/output/html/page.hpp"
#include "sim/tools/profile/output/json_report.hpp"
#include "sim/tools/profile/output/summary.hpp"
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

class ProfileFeature : public RunFeature {
public:
    void declare(Flags& flags) override {
        for (Output& output : outputs_) {
            flags.value(output.option, output.placeholder, output.path, output.help);
        }
        flags.value("--trace", "FILE.json", trace_path_, "Write a trace for Perfetto or chrome://tracing");
        flags.time("--trace-from", [this](Time time) { trace_from_ = time; }, "Start the trace at this simulated time");
        flags.value(
            "--top", "N", [this](const std::string& text) { top_ = whole_number("--top", text, 0, UINT32_MAX); },
            "List this many functions, and the watched ones (default: what fits a screen)");
        flags.toggle("--estimate", wants_estimate_, "With --binary: run the sources too, and show both side by side");
        flags.value("--baseline", "OLD.json", baseline_path_, "Show what grew and shrank since that report");
        flags.value(
            "--fail-over", "PERCENT", [this](const std::string& text) { limit_percent_ = take_percent(text); },
            "Fail if the frames, the run, or a watched or busy function grew by more than this");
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
        std::vector<OutputFile> files{{"--trace", trace_path_, OutputKind::Trace}};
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
        if (!trace_path_.empty()) {
            trace_.emplace(trace_path_, trace_from_.value_or(0), board, *profiler_);
        }
    }

    bool finish(Board& /*board*/, nlohmann::ordered_json& report) override {
        Profile profile = profiler_->finish();
        add_to_report(profile, report);
        std::cout << format_summary(profile, top_) << std::flush;
        if (estimate_) {
            std::cout << '\n' << format_estimates(*estimate_, profile, top_.value_or(SIZE_MAX)) << std::flush;
        }
        const bool has_passed = !baseline_ || compare_with_baseline(profile, report);
        write_outputs(profile);
        return has_passed;
    }

    void detach() override {
        trace_.reset();
        profiler_.reset();
    }

private:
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
        std::cerr << fmt::format("boardless: error: {} {} grew by {:.1f}% since {}, which is over the limit of {:g}%\n",
                                 failed->subject, failed->measure, failed->percent(), baseline_path_, *limit_percent_);
        return false;
    }

    void write_outputs(const Profile& profile) {
        for (const Output& output : outputs_) {
            if (output.path == kStandardOutput) {
                std::cout << '\n' << output.format(profile) << std::flush;
            } else if (!output.path.empty()) {
                write_file(output.path, output.format(profile));
            }
        }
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
    std::string trace_path_;
    std::optional<Time> trace_from_;
    std::optional<std::size_t> top_;
    std::string baseline_path_;
    std::optional<double> limit_percent_;

    bool wants_estimate_ = false;

    std::optional<Profile> estimate_;
    std::optional<ReportFigures> baseline_;
    std::optional<Profiler> profiler_;
    std::optional<ChromeTrace> trace_;
};

}  // namespace

std::unique_ptr<RunFeature> make_profile_feature() {
    return std::make_unique<ProfileFeature>();
}

}  // namespace boardless
