#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "sim/apps/window/play/gadgets.hpp"

namespace boardless::gui {

/// Turns input into timed changes of the parts' controls.
/// Taps are stretched and queued, in simulated time, so that firmware that samples and debounces sees every one.
class Controls {
public:
    static constexpr Time kShortestHold = 50 * kMillisecond;

    struct Change {
        Part* part = nullptr;
        std::string name;
        double value = 0;
    };

    explicit Controls(const std::vector<std::unique_ptr<Part>>& parts);

    /// Ignores requests.
    void take(const Input& input, Time now);
    /// After a jump in time: forgets what was queued, and releases what was held then.
    void let_go(Time now);
    Time next_due() const { return queue_.empty() ? kNever : queue_.begin()->first; }
    /// Takes the change that is due next off the queue.
    Change pop() { return queue_.extract(queue_.begin()).mapped(); }

    bool has_touch_screen() const { return touch_screen_ != nullptr; }
    /// Lamps show their mean brightness since the last call.
    std::vector<GadgetView> views(Time now);

private:
    struct Plan {
        double value = 0;  ///< Once the queue has been played.
        Time held_until = 0;
    };

    bool is_down(Key key) const { return keys_.contains(key) || stick_keys_.contains(key); }
    void move_stick(const StickMove& stick);
    void update(const Gadget& gadget, Time now, bool by_key);
    void touch(const Touch& touch, Time now);
    void move(const ControlMove& change, Time now);
    void type_on_keypad(const KeyChange& key, Time now);
    /// Does nothing for a null `control`.
    void schedule(Part& part, const Control* control, double value, Time earliest, Time hold);

    std::vector<Part*> parts_;
    std::vector<Gadget> gadgets_;
    Part* touch_screen_ = nullptr;
    std::set<Key> keys_;
    std::set<Key> stick_keys_;
    StickMove stick_;
    std::map<const Control*, Plan> plans_;
    std::multimap<Time, Change> queue_;
    Time last_press_ = 0;
};

}  // namespace boardless::gui
