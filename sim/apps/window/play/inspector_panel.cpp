#include "sim/apps/window/play/inspector_panel.hpp"

#include <algorithm>
#include <utility>

namespace boardless::gui {
namespace {

template <typename Items>
void toggle_in(Items& items, const std::string& item) {
    if (const auto found = std::ranges::find(items, item); found != items.end()) {
        items.erase(found);
    } else {
        items.insert(items.end(), item);
    }
}

}  // namespace

void InspectorPanel::take(const Input& input) {
    const auto* click = std::get_if<InspectorClick>(&input);
    const auto* request = std::get_if<Request>(&input);
    if (request != nullptr && *request == Request::Inspector) {
        is_open_ = !is_open_;
    } else if (const auto* dot = std::get_if<DotClick>(&input); dot != nullptr && is_open_) {
        choices_.dot = *dot;
        choices_.tab = InspectorView::kDot;
    } else if (click == nullptr) {
        return;
    } else if (click->kind == InspectorClick::Kind::Tab) {
        is_open_ = true;
        choices_.tab = click->tab;
    } else if (click->kind == InspectorClick::Kind::Fold) {
        toggle_in(choices_.unfolded, click->row);
    } else {
        toggle_in(choices_.chosen, click->row);
    }
    is_stale_ = true;
}

void InspectorPanel::show(Scene& scene, bool is_running, const List& list) {
    constexpr std::chrono::milliseconds kTimeToRead{150};
    if (!is_open_) {
        return;
    }
    if (choices_.dot && choices_.dot->display >= scene.displays.size()) {
        forget_dot();
    }
    // A debugger may set a variable while time stands still.
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(is_stale_, false) || (scene.time != shown_at_ && !is_running) || now > listed_at_ + kTimeToRead) {
        listed_at_ = now;
        rows_ = list(choices_);
        mark_changes(scene.time);
    }
    scene.inspector = {choices_.tab, rows_};
    if (choices_.tab == InspectorView::kDot && choices_.dot) {
        scene.displays[choices_.dot->display].marked = choices_.dot;
    }
}

void InspectorPanel::mark_changes(Time now) {
    if (std::exchange(shown_at_, now) != now) {
        earlier_values_ = std::exchange(values_, {});
    }
    for (InspectorRow& row : rows_) {
        if (!row.key.empty()) {
            const auto earlier = earlier_values_.find(row.key);
            row.has_changed = earlier != earlier_values_.end() && earlier->second != row.value;
            values_[row.key] = row.value;
        }
    }
}

}  // namespace boardless::gui
