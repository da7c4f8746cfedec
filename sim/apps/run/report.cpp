#include "sim/apps/run/report.hpp"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/tools/profile/baseline.hpp"

namespace boardless {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kStopNames{"time", "returned", "scenario", "closed", "fault"};

std::string project_path(const std::string& file, const Project& project) {
    return file.empty() ? file : std::filesystem::path(file).lexically_proximate(project.folder).generic_string();
}

Json describe(const Diagnostic& diagnostic, const Project& project) {
    Json entry{{"code", name_of(diagnostic.code)},
               {"severity", name_of(diagnostic.severity)},
               {"count", diagnostic.count},
               {"seconds", to_seconds(diagnostic.time)},
               {"file", project_path(diagnostic.place.file, project)},
               {"line", diagnostic.place.line},
               {"message", diagnostic.message}};
    if (diagnostic.place.address) {
        entry["address"] = *diagnostic.place.address;
    }
    for (const auto& [key, time] :
         {std::pair{"measured_ns", diagnostic.measured}, {"required_ns", diagnostic.required}}) {
        if (time) {
            entry[key] = static_cast<double>(*time) / kNanosecond;
        }
    }
    for (const SourcePlace& place : diagnostic.call_chain) {
        entry["call_chain"].push_back(
            {{"function", place.function}, {"file", project_path(place.file, project)}, {"line", place.line}});
        if (place.address) {
            entry["call_chain"].back()["address"] = *place.address;
        }
    }
    return entry;
}

}  // namespace

Json make_report(Run& run, const std::vector<PrintedVariable>& variables) {
    Board& board = run.board();
    const StopReason stop = run.status().stop.value_or(StopReason::Closed);
    Json report{{"format", kReportFormat},
                {"engine", board.engine().name()},
                {"device", board.device().name},
                {"stop", kStopNames.at(static_cast<std::size_t>(stop))},
                {"seconds", to_seconds(board.now())},
                {"cycles", board.cycle()},
                {"fcy", std::llround(board.clock().frequency().hertz())},
                {"variables", Json::object()},
                {"text", Json::object()},
                {"diagnostics", Json::array()}};
    for (const auto& part : board.parts()) {
        if (const Display* display = part->display(); display != nullptr && !display->text().empty()) {
            report["text"][part->id()] = display->text();
        }
    }
    for (const auto& [label, expression] : variables) {
        report["variables"][label] = expression.locate(board) ? expression.evaluate(board).json() : Json();
    }
    for (const Diagnostic& diagnostic : board.log().diagnostics()) {
        report["diagnostics"].push_back(describe(diagnostic, board.project()));
    }
    for (const Diagnostic& note : run.notes()) {
        if (note.code != DiagnosticCode::StaleBinary) {  // It depends on the host's file times.
            report["notes"].push_back(describe(note, board.project()));
        }
    }
    for (const Failure& failure : run.player().outcome().failures) {
        report["failed_steps"].push_back(
            {{"step", failure.step}, {"line", failure.line}, {"seconds", to_seconds(failure.time)}});
    }
    return report;
}

std::string format_report(const Json& report) {
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace boardless
