#pragma once

#include "peripherals/bus/parallel_target.hpp"
#include "peripherals/display/ks0108_controller.hpp"

namespace boardless {

/// Pins, bus checks and picture are the same whichever controllers `make_controller` puts behind them.
PartType ks0108_type(Ks0108ControllerMaker make_controller = make_ks0108_controller);

/// A graphic LCD module of two or three KS0108 controllers, 64 x 64 dots each.
///
///     data[8]        <->  DB0-DB7
///     rs              ->  low: command or status. High: display data
///     rw              ->  low: write. High: read
///     e               ->  a write is latched as it falls; a read is answered while it is high
///     cs1 [cs2] [cs3] ->  choose the controllers, as the key `select` says
///     [reset]         ->  active low
class Ks0108 final : public Part, public Display, private ParallelController {
public:
    PinPorts data{"data", 8};
    PinPort rs{"rs"};
    PinPort rw{"rw"};
    PinPort e{"e"};
    PinPort cs1{"cs1"};
    PinPort cs2{"cs2"};
    PinPort cs3{"cs3"};
    PinPort reset{"reset"};

    Ks0108(const sc_core::sc_module_name& name, const Bench& bench, PartSetup setup = ks0108_type().default_setup(),
           Ks0108ControllerMaker make_controller = make_ks0108_controller);

    Display* display() override { return this; }
    std::vector<TimingMargin> timing_margins() const override { return checks_.margins(); }
    void conclude(Time time) override;

    Technology technology() const override { return Technology::MonochromeLcd; }
    Picture picture() const override;
    Cell cell_at(int x, int y) const override;
    Cells cells_written(const BusTransfer& transfer) const override;
    Time last_write() const override { return last_write_; }
    std::string describe_state() const override;
    std::string explain(const BusTransfer& transfer) const override;
    std::string why_blank() const override;

private:
    void before_end_of_elaboration() override;
    void end_of_elaboration() override;
    void lose_power(Time time) override;

    void write(const ParallelStrobe& strobe) override;
    Answer read(unsigned chips, bool is_data, Time time) override;
    void finish_read(const ParallelStrobe& strobe) override;
    void set_reset(bool held, Time time) override;

    template <typename Visit>
    void for_each_chip(unsigned chips, Visit visit) const;
    void announce_strobe(const ParallelStrobe& strobe, BusTransfer::Kind kind) const;
    BOARDLESS_RARE void report_write_in_reset(const ParallelStrobe& strobe) const;

    PartSetup setup_;
    Ks0108ControllerMaker make_controller_;
    TimingChecks checks_;
    std::vector<std::unique_ptr<Ks0108Controller>> chips_;
    std::optional<ParallelTarget> bus_;
    Time last_write_ = 0;
    bool has_had_write_ = false;
    bool has_had_data_ = false;
    // Masks of controllers.
    unsigned always_selected_ = ~0U;
    unsigned ever_selected_ = 0;
    unsigned drawn_on_together_ = 0;
};

}  // namespace boardless
