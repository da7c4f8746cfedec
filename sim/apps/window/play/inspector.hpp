#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>

#include "sim/apps/window/scene_archive.hpp"
#include "sim/program/expression/value.hpp"
#include "sim/session/session.hpp"
#include "sim/tools/debug/dot_history.hpp"

namespace boardless::gui {

/// What a person has chosen to look at. It outlasts a jump in time and a restart.
struct InspectorChoices {
    bool is_open = false;
    std::size_t tab = InspectorView::kVariables;
    std::vector<std::string> chosen;  ///< Expressions, most of which name a variable or a register.
    std::set<std::string> unfolded;
    std::optional<DotClick> dot;
    /// Each row's value at the moment that is shown, and at the one shown before.
    std::map<std::string, std::string> values;
    std::map<std::string, std::string> earlier_values;
    Time shown_at = 0;
};
BOARDLESS_MEMBERS(InspectorChoices, is_open, tab, chosen, unfolded, dot, values, earlier_values, shown_at)

/// Makes the inspector's rows from a board, and must not outlive it.
class Inspector {
public:
    Inspector(Session& session, InspectorChoices& choices);

    /// Ignores what is not for it.
    void take(const Input& input);
    /// Nothing while it is closed. While the board runs, the rows change only as fast as they can be read.
    std::optional<InspectorView> view(bool is_running);

private:
    InspectorRow& add(InspectorRow row);
    void add_value(const Value& value, const std::string& name, const std::string& key, int depth);
    void add_register(const RegisterInfo& info, int depth);
    void add_calls(const std::vector<SourcePlace>& chain);
    void list_variables();
    void list_registers();
    void list_pins();
    void list_chip();
    void list_dot();

    Board& board_;
    const Program& program_;
    std::optional<std::vector<VariableInfo>> variables_;
    InspectorChoices& choices_;
    std::deque<DotHistory> dots_;
    std::vector<InspectorRow> rows_;
    bool is_stale_ = true;
    std::chrono::steady_clock::time_point listed_at_;
};

}  // namespace boardless::gui
