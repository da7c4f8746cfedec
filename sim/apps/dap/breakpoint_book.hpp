#pragma once

#include "sim/apps/dap/data_view.hpp"

namespace boardless::dap {

/// Answers the requests that set breakpoints. Those in code may come before there is a program.
class BreakpointBook {
public:
    explicit BreakpointBook(const Conventions& conventions) : conventions_(conventions) {}

    const Breakpoints& all() const { return all_; }
    /// Places the breakpoints that have waited, and gives them as the protocol does.
    std::vector<Json> open(const Program& program, std::vector<StopPoint> stop_points);

    Json set_lines(const Json& arguments);
    Json set_functions(const Json& arguments);
    Json set_instructions(const Json& arguments);
    Json set_data(const Json& arguments);
    Json set_exceptions(const Json& arguments);

private:
    /// Puts them in the place of those that are `of_their_kind`.
    Json replace(std::vector<Breakpoint> wanted, const std::function<bool(const Breakpoint&)>& of_their_kind);
    Json settle(Breakpoint& breakpoint) const;

    const Conventions& conventions_;
    const Program* program_ = nullptr;
    std::vector<StopPoint> stop_points_;
    Breakpoints all_;
    int last_id_ = 0;
};

}  // namespace boardless::dap
