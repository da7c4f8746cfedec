#include "sim/apps/window/play/controls.hpp"

#include <algorithm>
#include <utility>

namespace boardless::gui {
namespace {

/// A press that would have to queue for longer than this is dropped.
constexpr Time kLongestWait = 2 * kSecond;

}  // namespace

Controls::Controls(const std::vector<std::unique_ptr<Part>>& parts) : gadgets_(make_gadgets(parts)) {
    for (const auto& part : parts) {
        if (touch_screen_ == nullptr && part->find_control(Control::Kind::Touch) != nullptr) {
            touch_screen_ = part.get();
        }
        parts_.push_back(part.get());
    }
}

void Controls::let_go(Time now) {
    keys_.clear();
    stick_keys_.clear();
    stick_ = {};
    queue_.clear();
    plans_.clear();
    last_press_ = 0;
    for (Gadget& gadget : gadgets_) {
        gadget.knob = {};
    }
    for (Part* part : parts_) {
        for (const Control& control : part->controls()) {
            if (control.springs_back() && control.value != 0) {
                queue_.emplace(now, Change{part, control.name, 0});
            }
        }
    }
}

void Controls::take(const Input& input, Time now) {
    const auto* key = std::get_if<KeyChange>(&input);
    if (key != nullptr && key->down) {
        keys_.insert(key->key);
    } else if (key != nullptr) {
        keys_.erase(key->key);
    } else if (const auto* stick = std::get_if<StickMove>(&input)) {
        move_stick(*stick);
    } else if (const auto* point = std::get_if<Touch>(&input); point != nullptr && has_touch_screen()) {
        touch(*point, now);
    } else if (const auto* change = std::get_if<ControlMove>(&input)) {
        move(*change, now);
    } else if (const auto* knob = std::get_if<KnobMove>(&input)) {
        for (Gadget& gadget : gadgets_) {
            gadget.knob = gadget.view.part == knob->part ? StickMove{knob->x, knob->y} : gadget.knob;
        }
    }
    if (key != nullptr) {
        type_on_keypad(*key, now);
    }
    for (const Gadget& gadget : gadgets_) {
        if (gadget.view.key) {
            update(gadget, now, key != nullptr);
        }
    }
}

// A switch closes further out than it opens, so that it does not chatter at the threshold.
void Controls::move_stick(const StickMove& stick) {
    stick_ = stick;
    for (const auto& [key, lean] : {std::pair(Key::Up, -stick.y), std::pair(Key::Down, stick.y),
                                    std::pair(Key::Left, -stick.x), std::pair(Key::Right, stick.x)}) {
        if (lean > 0.6) {
            stick_keys_.insert(key);
        } else if (lean < 0.4) {
            stick_keys_.erase(key);
        }
    }
}

void Controls::update(const Gadget& gadget, Time now, bool by_key) {
    Part& part = *gadget.part;
    const Key first = *gadget.view.key;
    const auto set_switch = [&](const Control* control, int nth_key) {
        schedule(part, control, is_down(key_after(first, nth_key)) ? 1 : 0, now, kShortestHold);
    };
    const auto set_axis = [&](Control::Kind axis, Key less, double of_pad, double of_mouse) {
        const double lean = of_mouse != 0 || first != Key::Up ? of_mouse : of_pad;
        const int pushed =
            static_cast<int>(keys_.contains(key_after(less, 1))) - static_cast<int>(keys_.contains(less));
        schedule(part, part.find_control(axis), pushed != 0 ? pushed : lean, now, by_key ? kShortestHold : 0);
    };
    using Kind = Control::Kind;
    if (gadget.view.kind == GadgetView::Kind::Button) {
        set_switch(part.find_control(gadget.view.name), 0);
    } else if (gadget.view.kind == GadgetView::Kind::AnalogStick) {
        set_axis(Kind::StickY, first, stick_.y, gadget.knob.y);
        set_axis(Kind::StickX, key_after(first, 2), stick_.x, gadget.knob.x);
        set_switch(part.find_control(Kind::Fire), 4);
    } else {
        for (int nth_key = 0; const Kind kind : {Kind::Up, Kind::Down, Kind::Left, Kind::Right, Kind::Fire}) {
            set_switch(part.find_control(kind), nth_key++);
        }
    }
}

void Controls::touch(const Touch& touch, Time now) {
    Part& screen = *touch_screen_;
    const Control* pen = screen.find_control(Control::Kind::Touch);
    if (touch.down) {
        const Time due = plans_[pen].value == 0 ? std::max(now, plans_[pen].held_until) : now;
        schedule(screen, screen.find_control(Control::Kind::TouchX), touch.x, due, 0);
        schedule(screen, screen.find_control(Control::Kind::TouchY), touch.y, due, 0);
    }
    schedule(screen, pen, touch.down ? 1 : 0, now, kShortestHold);
}

// After a rebuild, the move may be meant for a part that is gone.
void Controls::move(const ControlMove& change, Time now) {
    const auto part = std::ranges::find(parts_, change.part, &Part::id);
    const Control* control = part != parts_.end() ? (*part)->find_control(change.control) : nullptr;
    if (control != nullptr && control->is_switch()) {
        schedule(**part, control, change.share, now, kShortestHold);
    } else if (control != nullptr) {
        queue_.emplace(now, Change{*part, control->name, value_at(*control, change.share)});
    }
}

// The first keypad gets the digits that no button has.
void Controls::type_on_keypad(const KeyChange& key, Time now) {
    const auto keypad =
        std::ranges::find(gadgets_, GadgetView::Kind::Keypad, [](const Gadget& each) { return each.view.kind; });
    const bool is_taken = std::ranges::any_of(gadgets_, [&](const Gadget& each) { return each.view.key == key.key; });
    if (keypad != gadgets_.end() && key.key >= Key::Digit1 && !is_taken) {
        const int digit = static_cast<int>(key.key) - static_cast<int>(Key::Digit1) + 1;
        schedule(*keypad->part, keypad->part->find_control(std::to_string(digit)), key.down ? 1 : 0, now,
                 kShortestHold);
    }
}

void Controls::schedule(Part& part, const Control* control, double value, Time earliest, Time hold) {
    if (control == nullptr) {
        return;
    }
    // A scenario may have moved a touch screen's pen, but a key that is not held leaves its switch alone.
    Plan& plan = plans_[control];
    if (value == plan.value && (control->springs_back() || value == control->value)) {
        return;
    }
    // Presses keep their order across controls: three moves and a drop must not become a drop and three moves.
    const Time due = std::max({earliest, plan.held_until, value != 0 ? last_press_ : 0});
    if (value != 0 && due > earliest + kLongestWait) {
        return;
    }
    last_press_ = value != 0 ? due : last_press_;
    plan = {value, due + hold};
    queue_.emplace(due, Change{&part, control->name, std::clamp(value, control->minimum, control->maximum)});
}

std::vector<GadgetView> Controls::views(Time now) {
    std::vector<GadgetView> views;
    for (Gadget& gadget : gadgets_) {
        gadget.refresh(now);
        views.push_back(gadget.view);
    }
    return views;
}

}  // namespace boardless::gui
