#include "sim/cli/profile_feature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iostream>

#include "sim/profile/baseline.hpp"
#include "sim/profile/output/callgrind.hpp"
#include "sim/profile/output/chrome_trace.hpp"
#include "sim/profile/output/html/page.hpp"
#include "sim/profile/output/json_report.hpp"
#include "sim/profile/output/summary.hpp"
#include "sim/profile/profiler.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/quantities.hpp"

namespace boardless {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStandardOutput = "-";
constexpr std::size_t kDefaultTop = 10;

struct Output {
    const char* option;
    const char* placeholder;
    const char* help;
    std::string (*format)(const Profile&);
    std::string path;
};

template <typename Value>
Value require(const std::optional<Value>& value, std::string_view option, const std::string& text,
              std::string_view wanted) {
    if (!value) {
        throw InputError(fmt::format("{} takes {}, not '{}'", option, wanted, text));
    }
    return *value;
}

std::optional<std::size_t> parse_count(const std::string& text) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(count) : std::nullopt;
}

class ProfileFeature : public RunFeature {
public:
    void declare(Flags& flags) override {
        for (Output& output : outputs_) {
            flags.value(output.option, output.placeholder, output.path, output.help);
        }
        flags.value("--trace", "FILE.json", trace_path_, "Write a trace for Perfetto or chrome://tracing");
        flags.value(
            "--trace-from", "TIME",
            [this](const std::string& text) {
                trace_from_ = require(parse_duration(text), "--trace-from", text, "a time such as 1.5s");
            },
            "Start the trace at this simulated time");
        flags.value(
            "--top", "N",
            [this](const std::string& text) { top_ = require(parse_count(text), "--top", text, "a whole number"); },
            fmt::format("List this many functions, and the watched ones (default: {})", kDefaultTop));
        flags.value("--baseline", "OLD.json", baseline_path_, "Show what grew and shrank since that report");
        flags.value(
            "--fail-over", "PERCENT",
            [this](const std::string& text) {
                limit_percent_ = require(parse_percent(text), "--fail-over", text, "a percentage such as 5%");
            },
            "Fail if a function, the frames or the run grew by more than this");
    }

    Probes probes() const override { return Probes::Lines; }

    void attach(Board& board) override {
        check_options(board);
        // Now, since --report may name the same file.
        if (!baseline_path_.empty()) {
            baseline_ = read_baseline(baseline_path_);
        }
        profiler_.emplace(board);
        if (!trace_path_.empty()) {
            trace_.emplace(trace_path_, trace_from_.value_or(0), board, *profiler_);
        }
    }

    bool finish(Board& /*board*/, nlohmann::ordered_json& report) override {
        const Profile profile = profiler_->finish();
        add_to_report(profile, report);
        std::cout << format_summary(profile, top_) << std::flush;
        const bool has_passed = !baseline_ || compare_with_baseline(report);
        write_outputs(profile);
        return has_passed;
    }

    void detach() override {
        trace_.reset();
        profiler_.reset();
    }

private:
    void check_options(Board& board) const {
        if (limit_percent_ && baseline_path_.empty()) {
            throw InputError("--fail-over has nothing to compare with; add --baseline OLD.json");
        }
        if (trace_from_ && trace_path_.empty()) {
            throw InputError("--trace-from has no trace to start; add --trace FILE.json");
        }
        const std::vector<std::string>& inputs = board.cpu().firmware().manifest().files;
        std::vector<fs::path> taken(inputs.begin(), inputs.end());
        taken.insert(taken.end(), board.project().files.begin(), board.project().files.end());
        taken.emplace_back(baseline_path_);
        check_writable(trace_path_, taken);
        for (const Output& output : outputs_) {
            check_writable(output.path == kStandardOutput ? "" : output.path, taken);
        }
    }

    /// Before the run, so that a slip costs neither a long run nor a source file.
    static void check_writable(const fs::path& path, std::vector<fs::path>& taken) {
        std::error_code ignored;
        if (path.empty() || fs::is_other(path, ignored)) {
            return;
        }
        const auto resolve = [&](const fs::path& file) {
            return fs::weakly_canonical(fs::absolute(file, ignored), ignored);
        };
        const AtomicFile trial(path);
        if (std::ranges::count(taken, resolve(path), resolve) > 0) {
            throw InputError(path, 0, "this run already reads or writes the file; choose another path");
        }
        taken.push_back(path);
    }

    bool compare_with_baseline(nlohmann::ordered_json& report) const {
        const Comparison comparison = compare_figures(*baseline_, figures_of(report));
        add_to_report(comparison, limit_percent_, report);
        std::cout << '\n' << format_comparison(comparison, limit_percent_, top_) << std::flush;
        if (!limit_percent_ || comparison.changes.empty() || !comparison.changes.front().exceeds(*limit_percent_)) {
            return true;
        }
        const Change& worst = comparison.changes.front();
        std::cerr << fmt::format("boardless: error: {} {} grew by {:.1f}% since {}, which is over the limit of {:g}%\n",
                                 worst.subject, worst.measure, worst.percent(), baseline_path_, *limit_percent_);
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

    std::array<Output, 3> outputs_{{
        {"--html", "FILE.html", "Write a page with frames, flame graph, histograms and source", format_html_page},
        {"--callgrind", "FILE", "Write the profile for callgrind_annotate or KCachegrind", format_callgrind},
        {"--annotate", "FILE", "Write the source with cycles and hits ('-': standard output)", format_annotated_source},
    }};
    std::string trace_path_;
    std::optional<Time> trace_from_;
    std::size_t top_ = kDefaultTop;
    std::string baseline_path_;
    std::optional<double> limit_percent_;

    std::optional<ReportFigures> baseline_;
    std::optional<Profiler> profiler_;
    std::optional<ChromeTrace> trace_;
};

}  // namespace

std::unique_ptr<RunFeature> make_profile_feature() {
    return std::make_unique<ProfileFeature>();
}

}  // namespace boardless
