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
    for (Event* event = first_; event != nullptr; event = event->next_) {
        event->urgent_ = true;
    }
    set_alarm();
}

void Agenda::clear() {
    while (first_ != nullptr) {
        first_->cancel();
    }
}

inline void Agenda::take_out(Event** link) {
    Event& event = **link;
    *link = event.next_;
    event.due_ = kNever;
    alarm_is_stale_ |= event.urgent_;
    next_due_ = first_ != nullptr ? first_->due_ : kNever;
}

void Agenda::move(Event& event, Cycle due, bool urgent) {
    if (event.is_pending()) {
        Event** link = &first_;
        while (*link != &event) {
            link = &(*link)->next_;
        }
        take_out(link);
    }
    event.urgent_ = urgent || !shortcuts_;
    if (due != kNever) {
        Event** link = &first_;
        while (*link != nullptr && std::tie((*link)->due_, (*link)->rank_) < std::tie(due, event.rank_)) {
            link = &(*link)->next_;
        }
        event.due_ = due;
        event.next_ = std::exchange(*link, &event);
        next_due_ = first_->due_;
        alarm_is_stale_ |= event.urgent_;
    }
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
    while (next_due_ <= cycle && first_ != nullptr) {
        Event& event = *first_;
        const Cycle due = next_due_;
        take_out(&first_);
        event.run_(due);
    }
    running_ = false;
    if (alarm_is_stale_) {
        set_alarm();
    }
}

void Agenda::set_alarm() {
    const Event* event = first_;
    while (event != nullptr && !event->urgent_) {
        event = event->next_;
    }
    alarm_.set(event != nullptr ? clock_.time_of(event->due_) : kNever);
    alarm_is_stale_ = false;
}

Event::Event(Agenda& agenda, std::function<void(Cycle)> run)
    : agenda_(agenda), run_(std::move(run)), rank_(agenda.events_made_++) {}

}  // namespace boardless
