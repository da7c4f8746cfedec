#include <Vswitch_contact.h>

#include <utility>

#include "peripherals/core/timeline.hpp"
#include "peripherals/rtl/twins.hpp"
#include "peripherals/rtl/verilated_module.hpp"

namespace boardless {
namespace {

class ContactTwin final : public Contact {
public:
    ContactTwin(Timeline& timeline, Watcher watcher)
        : watcher_(std::move(watcher)), next_flip_(timeline, [this](Time due) { announce(due); }) {}

    void move(bool closed, const std::vector<Time>& bounces, Time time) override {
        target_.write(closed);
        pulse(move_);
        for (const Time bounce : bounces) {
            bounce_.write(bounce / kMicrosecond);
            pulse(append_);
        }
        announce(time);
    }

private:
    void pulse(Wire<bool>& command) {
        command.write(true);
        contact_.clock();
        command.write(false);
    }

    /// Tells of the present level, and clocks ahead to the next flip. A new move overwrites all that this changes.
    void announce(Time time) {
        const bool closed = closed_.read();
        Time ahead = time;
        for (; bouncing_.read() && closed_.read() == closed; ahead += kMicrosecond) {
            contact_.clock();
        }
        next_flip_.set(closed_.read() != closed ? ahead : kNever);
        watcher_(closed, time);
    }

    VerilatedModule<Vswitch_contact> contact_{"contact_twin"};
    Wire<bool> move_{contact_->move_i};
    Wire<bool> target_{contact_->closed_i};
    Wire<bool> append_{contact_->append_i};
    Wire<std::uint32_t> bounce_{contact_->bounce_i};
    Wire<bool> closed_{contact_->closed_o};
    Wire<bool> bouncing_{contact_->bouncing_o};
    Watcher watcher_;
    Alarm next_flip_;
};

}  // namespace

std::unique_ptr<Contact> make_contact_twin(Timeline& timeline, Contact::Watcher watcher) {
    return std::make_unique<ContactTwin>(timeline, std::move(watcher));
}

}  // namespace boardless
