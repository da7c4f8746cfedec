#include "sim/apps/dap/breakpoint_book.hpp"

#include <algorithm>

namespace boardless::dap {
namespace {

std::vector<Json> breakpoints_in(const Json& arguments) {
    return arguments.value("breakpoints", std::vector<Json>());
}

std::string condition_of(const Json& breakpoint) {
    const Json condition = breakpoint.value("condition", Json());
    return condition.is_null() ? "" : condition.get<std::string>();
}

}  // namespace

std::vector<Json> BreakpointBook::open(const Program& program, std::vector<StopPoint> stop_points) {
    program_ = &program;
    stop_points_ = std::move(stop_points);
    std::vector<Json> settled;
    settled.reserve(all_.in_code.size());
    for (Breakpoint& breakpoint : all_.in_code) {
        settled.push_back(settle(breakpoint));
    }
    return settled;
}

Json BreakpointBook::settle(Breakpoint& breakpoint) const {
    const std::string remark =
        program_ != nullptr ? place(breakpoint, *program_, stop_points_) : "the firmware is not built yet";
    Json reply{{"id", breakpoint.id}, {"verified", !breakpoint.stop_points.empty()}};
    if (!remark.empty()) {
        reply["message"] = remark;
    }
    if (const StopPoint first =
            breakpoint.stop_points.empty() ? StopPoint() : stop_points_[breakpoint.stop_points.front()];
        first.place.line != 0) {
        reply.update(
            {{"line", first.place.line - 1 + conventions_.first_line},
             {"source", {{"path", breakpoint.file.empty() ? program_->files[first.place.file] : breakpoint.file}}}});
    }
    return reply;
}

Json BreakpointBook::replace(std::vector<Breakpoint> wanted,
                             const std::function<bool(const Breakpoint&)>& of_their_kind) {
    std::erase_if(all_.in_code, of_their_kind);
    Json replies = Json::array();
    for (Breakpoint& breakpoint : wanted) {
        breakpoint.id = ++last_id_;
        replies.push_back(settle(all_.in_code.emplace_back(std::move(breakpoint))));
    }
    return {{"breakpoints", replies}};
}

Json BreakpointBook::set_lines(const Json& arguments) {
    const std::string file = arguments.at("source").at("path");
    std::vector<Breakpoint> wanted;
    for (const Json& each : breakpoints_in(arguments)) {
        wanted.push_back({.file = file,
                          .line = std::clamp(each.at("line").get<int>(), 0, 1 << 30) + 1 - conventions_.first_line,
                          .condition = condition_of(each)});
    }
    return replace(wanted, [&](const Breakpoint& old) { return !file.empty() && old.file == file; });
}

Json BreakpointBook::set_functions(const Json& arguments) {
    std::vector<Breakpoint> wanted;
    for (const Json& each : breakpoints_in(arguments)) {
        wanted.push_back({.function = each.at("name"), .condition = condition_of(each)});
    }
    return replace(wanted, [](const Breakpoint& old) { return old.file.empty() && !old.address; });
}

Json BreakpointBook::set_instructions(const Json& arguments) {
    std::vector<Breakpoint> wanted;
    for (const Json& each : breakpoints_in(arguments)) {
        wanted.push_back({.address = address_in(each.at("instructionReference")) + each.value("offset", 0),
                          .condition = condition_of(each)});
    }
    return replace(wanted, [](const Breakpoint& old) { return old.address.has_value(); });
}

Json BreakpointBook::set_data(const Json& arguments) {
    std::vector<Watchpoint> wanted;
    Json replies = Json::array();
    for (const Json& each : breakpoints_in(arguments)) {
        Json& reply =
            replies.emplace_back(Json{{"id", ++last_id_}, {"verified", each.value("accessType", "write") == "write"}});
        if (reply["verified"] == false) {
            reply["message"] = "only a write can be watched";
            continue;
        }
        Watchpoint& point = wanted.emplace_back(watchpoint_of(each.at("dataId")));
        if (!point.bit_address &&
            (program_ == nullptr || !Expression(*program_, point.name).outline().is_in_data_space())) {
            throw Refusal("this dataId is not one that dataBreakpointInfo gives");
        }
        point.id = last_id_;
        point.condition = condition_of(each);
    }
    all_.in_data = wanted;
    return {{"breakpoints", replies}};
}

Json BreakpointBook::set_exceptions(const Json& arguments) {
    const auto filters = arguments.value("filters", std::vector<std::string>());
    all_.on_warnings = std::ranges::count(filters, "warning") != 0;
    all_.on_notes = std::ranges::count(filters, "note") != 0;
    return Json::object();
}

}  // namespace boardless::dap
