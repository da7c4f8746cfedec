#include "peripherals/mcu/base/agenda.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace boardless {

Agenda::Agenda(Timeline& timeline, const Clock& clock, bool shortcuts)
    : clock_(clock), shortcuts_(shortcuts), alarm_(timeline, [this](Time time) { reach(time); }) {}

Cycle Agenda::reach(Time time) {
    reached_ = std::max(reached_, time);
    const Cycle cycle = clock_.cycle_at(time);
    run_until(cycle);
    return cycle;
}

void Agenda::hurry() {
    for (Event* event : pending_) {
        event->urgent_ = true;
    }
    set_alarm();
}

void Agenda::clear() {
    while (!pending_.empty()) {
        pending_.back()->cancel();
    }
}

void Agenda::move(Event& event, Cycle due, bool urgent) {
    if (event.due_ != kNever) {
        std::erase(pending_, &event);
        alarm_is_stale_ |= event.urgent_;
    }
    event.due_ = due;
    event.urgent_ = urgent || !shortcuts_;
    if (due != kNever) {
        pending_.push_back(&event);
        for (auto at = pending_.end() - 1;
             at != pending_.begin() && std::tie(at[-1]->due_, at[-1]->rank_) < std::tie(due, event.rank_); --at) {
            std::swap(at[-1], at[0]);
        }
        alarm_is_stale_ |= event.urgent_;
    }
    next_due_ = pending_.empty() ? kNever : pending_.back()->due_;
    if (alarm_is_stale_ && !running_) {
        set_alarm();
    }
}

void Agenda::run_due(Cycle cycle) {
    // An event that moves a pin comes back here through the chip's own inputs.
    if (std::exchange(running_, true)) {
        return;
    }
    running_until_ = cycle;
    while (next_due_ <= cycle && !pending_.empty()) {
        Event& event = *pending_.back();
        pending_.pop_back();
        next_due_ = pending_.empty() ? kNever : pending_.back()->due_;
        alarm_is_stale_ |= event.urgent_;
        event.run_(std::exchange(event.due_, kNever));
    }
    running_ = false;
    if (alarm_is_stale_) {
        set_alarm();
    }
}

void Agenda::set_alarm() {
    const auto first = std::find_if(pending_.rbegin(), pending_.rend(), [](const Event* e) { return e->urgent_; });
    alarm_.set(first == pending_.rend() ? kNever : clock_.time_of((*first)->due_));
    alarm_is_stale_ = false;
}

Event::Event(Agenda& agenda, std::function<void(Cycle)> run)
    : agenda_(agenda), run_(std::move(run)), rank_(agenda.events_made_++) {}

}  // namespace boardless
