#pragma once

#include "peripherals/bus/spi_target.hpp"
#include "peripherals/display/modules/tft_controller.hpp"

namespace boardless {

/// 240 x 320; MADCTL 0x48 is upright.
PartType ili9341_type();
/// 128 x 160 of a 132 x 162 RAM; MADCTL 0xC8 is upright. It borrows the ILI9341's timing limits.
PartType st7735_type();
/// Up to 240 x 320; MADCTL 0 with inversion on is upright in true colours.
PartType st7789_type();

/// A colour TFT module on the four-wire serial bus. Not modelled: the parallel and three-wire buses.
///
///     cs       ->  active low
///     dc       ->  low: command. High: parameter or pixels
///     mosi     ->  sampled as sck rises, top bit first
///     sck      ->
///     [miso]  <-   the answer to a read
///     [reset]  ->  active low
class Tft final : public Part, public Display, private SpiController {
public:
    PinPort cs{"cs"};
    PinPort dc{"dc"};
    PinPort mosi{"mosi"};
    PinPort miso{"miso"};
    PinPort sck{"sck"};
    PinPort reset{"reset"};

    /// The type of `setup` says which it is.
    Tft(const sc_core::sc_module_name& name, const Bench& bench,
        const PartSetup& setup = ili9341_type().default_setup());

    std::vector<TimingMargin> timing_margins() const override { return checks_.margins(); }
    Display* display() override { return this; }
    Technology technology() const override { return Technology::ColorTft; }
    Picture picture() const override {
        return in_reset_ ? Picture(panel_.width, panel_.height) : controller_.picture();
    }
    Cell cell_at(int x, int y) const override { return controller_.cell_at(x, y); }
    Cells cells_written(const BusTransfer& transfer) const override {
        return {transfer.is_write() ? controller_.last_cell() : kNoCell, kNoCell, kNoCell};
    }
    Time last_write() const override { return last_write_; }
    std::string describe_state() const override { return controller_.describe_state(); }
    std::string why_blank() const override;

    std::string explain(const BusTransfer& transfer) const override;

private:
    enum Other { kDc, kReset };

    void end_of_elaboration() override;
    void lose_power(Time time) override;

    bool is_reset_low() const { return !bus_->other_level(kReset) && !bus_->other_floats(kReset); }

    void take_byte(std::uint8_t byte, Time time) override;
    bool stores_bytes() const override;
    void store_bytes(std::span<const std::uint8_t> bytes) override { controller_.take_data(bytes); }

    void take_command(std::uint8_t command, Time time);
    void load_reply();
    void clock_fell(Time time) override;
    void deselected(Time time) override;
    void other_changed(int index, bool is_edge, Time time) override;
    void begin_reset(bool is_edge, Time time);
    void end_reset(bool is_edge, Time time);
    void report_unready_lines(Time time);

    TftPanel panel_;
    TftController controller_;
    bool in_reset_ = false;
    bool reset_is_meant_ = false;
    bool has_had_command_ = false;
    bool has_had_data_ = false;
    std::optional<std::uint8_t> reply_;  // The byte that is going out on miso.
    unsigned reply_mask_ = 0;
    Time last_write_ = 0;
    Time busy_until_ = 0;
    Time reset_fell_ = 0;
    Time reset_rose_ = kLongAgo;
    Time any_reset_ = kLongAgo;
    Time woke_ = kLongAgo;
    Time dc_since_ = kLongAgo;
    Time byte_ended_ = kLongAgo;
    TimingChecks checks_;
    std::optional<SpiTarget> bus_;
};

}  // namespace boardless
