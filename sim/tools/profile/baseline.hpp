#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

namespace boardless {

/// The `format` of a report. New keys leave it as it is.
inline constexpr int kReportFormat = 1;

/// The figures of one report that can be compared with another's.
struct ReportFigures {
    struct Function {
        std::string file;
        double mean = 0;            ///< Busy cycles a call.
        std::optional<double> max;  ///< Absent if the function idles, since a wait grows as other code shrinks.
        bool has_returned = true;
        double total = 0;  ///< Busy cycles of all its calls.
        bool is_watched = false;
        double calls = 0;
    };
    std::multimap<std::string, Function> functions;
    struct Frames {
        double count = 0;
        double rate = 0;
        std::optional<double> late;           ///< Older reports do not say.
        std::map<std::string, double> costs;  ///< Empty if there were no frames.
    };
    Frames frames;
    std::map<std::string, double> memory;
    std::optional<double> busy;
    std::optional<std::string> level;
    std::string stop;
    double seconds = 0;
};

/// Throws InputError unless the file is a report of `profile`.
ReportFigures read_baseline(const std::filesystem::path& path);
ReportFigures figures_of(const nlohmann::ordered_json& report);

struct Change {
    std::string subject;  ///< A function, "frame", "run" or "memory".
    std::string measure;
    double before = 0;
    double after = 0;
    /// In the order in which they are shown.
    enum class Kind { Frame, Run, Function, Memory };
    Kind kind = Kind::Function;
    bool is_judged = true;  ///< Whether it can fail a check.
    bool is_more_better = false;
    /// Over all of this run's calls or frames of the subject. 0 where that has no meaning.
    double cycles_gained = 0;

    /// Infinite if it grew from nothing.
    double percent() const;
    bool is_worse_by(double limit_percent) const {
        return (is_more_better ? before - after : after - before) * 100 > limit_percent * before;
    }
    bool exceeds(double limit_percent) const { return is_judged && is_worse_by(limit_percent); }
};

struct Comparison {
    std::vector<Change> changes;  ///< By kind, and then what gained most cycles comes first.
    std::vector<std::string> added;
    std::vector<std::string> removed;
    std::vector<std::string> notes;
};

Comparison compare_figures(const ReportFigures& before, const ReportFigures& after);

/// "5%" or "0.5". Nothing if it is not that.
std::optional<double> parse_percent(std::string_view text);

}  // namespace boardless
