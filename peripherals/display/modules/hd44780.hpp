#pragma once

#include "peripherals/bus/parallel_target.hpp"
#include "peripherals/display/modules/half_bytes.hpp"
#include "peripherals/display/modules/hd44780_controller.hpp"

namespace boardless {

PartType hd44780_type();

/// A character LCD module with one HD44780, from 8x1 to 20x4 or 40x2.
///
///     data[8]  <->  DB0-DB7. For a 4-bit bus wire only the upper four
///     rs        ->  low: command or status. High: character data
///     [rw]      ->  low: write. High: read
///     e         ->  a write is latched as it falls; a read is answered while it is high
class Hd44780 final : public Part, public Display, private ParallelController {
public:
    PinPorts data{"data", 8};
    PinPort rs{"rs"};
    PinPort rw{"rw"};
    PinPort e{"e"};

    Hd44780(const sc_core::sc_module_name& name, const Bench& bench,
            const PartSetup& setup = hd44780_type().default_setup());

    Display* display() override { return this; }
    std::vector<TimingMargin> timing_margins() const override { return checks_.margins(); }

    Technology technology() const override { return Technology::CharacterLcd; }
    Picture picture() const override { return controller_.picture(false); }
    Picture picture_at(Time now) const override;
    Cell cell_at(int x, int y) const override { return controller_.cell_at_dot(x, y); }
    Cells cells_written(const BusTransfer& transfer) const override {
        return {transfer.is_write() ? controller_.last_cell() : kNoCell, kNoCell, kNoCell};
    }
    std::vector<std::string> text() const override { return controller_.text(); }
    Time last_write() const override { return last_write_; }
    std::string describe_state() const override { return controller_.describe_state(); }
    std::string explain(const BusTransfer& transfer) const override;
    std::string why_blank() const override;

private:
    void end_of_elaboration() override;
    void lose_power(Time time) override;

    void write(const ParallelStrobe& strobe) override;
    Answer read(unsigned chips, bool is_data, Time time) override;
    void finish_read(const ParallelStrobe& strobe) override;
    std::uint8_t ignored_lines(const ParallelStrobe& strobe) const override;

    void begin_work(const char* work, Time duration, Time time);
    BOARDLESS_RARE void report_busy(Time time) const;

    TimingChecks checks_;
    Hd44780Controller controller_;
    std::optional<ParallelTarget> bus_;
    Time usual_work_;
    Time slow_work_;
    Time read_hold_;
    Time starting_work_;
    bool drops_when_busy_;

    HalfBytes halves_;
    const char* work_ = "starting up";
    Time busy_since_ = 0;
    Time busy_until_;
    Time last_write_ = 0;
};

}  // namespace boardless
