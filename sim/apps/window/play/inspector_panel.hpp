#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "sim/apps/window/scene.hpp"

namespace boardless::gui {

/// The inspector as a person has set it up. It outlasts a jump in time and a restart.
class InspectorPanel {
public:
    using List = std::function<std::vector<InspectorRow>(const InspectorChoices&)>;

    explicit InspectorPanel(std::vector<std::string> chosen) : choices_{.chosen = std::move(chosen)} {}

    /// Ignores what is not for it.
    void take(const Input& input);
    /// For a new board, whose displays may be others.
    void forget_dot() { choices_.dot.reset(); }
    /// Adds itself to the scene, if it is open. While the board runs, the rows change only as fast as they can be read.
    void show(Scene& scene, bool is_running, const List& list);

private:
    void mark_changes(Time now);

    bool is_open_ = false;
    InspectorChoices choices_;
    std::vector<InspectorRow> rows_;
    bool is_stale_ = true;
    std::chrono::steady_clock::time_point listed_at_;
    // Each row's value at the moment that is shown, and at the one shown before.
    std::map<std::string, std::string> values_;
    std::map<std::string, std::string> earlier_values_;
    Time shown_at_ = 0;
};

}  // namespace boardless::gui
