#include "peripherals/display/led.hpp"

#include <algorithm>

#include "peripherals/core/pin.hpp"

namespace boardless {
namespace {

class Led final : public Part, private PinListener {
public:
    Led(const PartSetup& setup, Bench& bench)
        : Part(setup.id, setup.type), pin_(bench.pin(setup, "in")), active_level_(setup.text("active") == "high") {
        pin_.net->listen(*this, pin_.mask());
        pins_changed(*pin_.net, pin_.mask(), 0);
    }

    Time time_lit(Time now) const override { return lit_before_ + (lit_ && now > since_ ? now - since_ : 0); }

private:
    void pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) override {
        lit_before_ = time_lit(time);
        since_ = std::max(since_, time);
        lit_ = !pin_.floats() && pin_.level() == active_level_;
    }

    Pin pin_;
    bool active_level_;
    bool lit_ = false;
    Time since_ = 0;
    Time lit_before_ = 0;
};

}  // namespace

PartType led_type() {
    return {.name = "led",
            .pins = {{"in"}},
            .settings = {SettingSpec::choice("active", {"high", "low"})},
            .make = [](const PartSetup& setup, Bench& bench) { return std::make_unique<Led>(setup, bench); }};
}

}  // namespace boardless
