#pragma once

#include <functional>
#include <memory>
#include <optional>
#include "peripherals/bus/timing_checks.hpp"
#include "peripherals/core/display.hpp"
#include "peripherals/core/noise.hpp"
#include "peripherals/core/part.hpp"
#include "peripherals/core/part_type.hpp"
#include "peripherals/core/pin_port.hpp"
#include "peripherals/display/modules/module_controller.hpp"

namespace boardless {

class ModuleBus;

/// What tells one kind of module from another. It has the buses for which it has timing rules.
struct ModuleSpec {
    std::string name;
    Display::Technology technology = Display::Technology::MonochromeLcd;
    std::function<std::unique_ptr<ModuleController>(const PartSetup&, Noise)> make_controller;
    std::vector<SettingSpec> settings;
    std::vector<TimingRule> i2c;
    std::vector<TimingRule> spi;
    std::vector<TimingRule> parallel;
    Time reset_pulse = 0;
    /// The ST7920's way: RS travels inside the serial frames, cs is active high, and the parallel bus has no cs.
    bool has_serial_frames = false;

    /// How long it works after a byte, after a slow command, and after power-on.
    Time busy = 0;
    Time busy_clear = 0;
    Time busy_at_start = 0;
    /// Real modules keep up with bytes this far apart, so a wait between this and `busy` is only a note.
    Time busy_in_practice = 0;
};

/// For ModuleSpec::make_controller.
template <typename Controller>
std::unique_ptr<ModuleController> controller_of(const PartSetup& setup, Noise noise) {
    return std::make_unique<Controller>(setup, noise);
}

/// `spec` must outlive the type and its parts.
PartType module_type(const ModuleSpec& spec);

/// A display module that is a ModuleController behind one of three buses. The pins that are wired choose.
///
///     sda, scl          <->  I2C. A control byte says whether commands or data follow
///     mosi, sck, cs, dc  ->  SPI, sampled as sck rises. dc is low for a command
///     data[8], rw, e    <->  a 6800-style bus, with cs and dc, or with rs
///     [reset]            ->  active low
class DisplayModule final : public Part, public Display {
public:
    PinPort sda{"sda"};
    PinPort scl{"scl"};
    PinPort cs{"cs"};
    PinPort dc{"dc"};
    PinPort mosi{"mosi"};
    PinPort miso{"miso"};  ///< No controller here drives it.
    PinPort sck{"sck"};
    PinPorts data{"data", 8};
    PinPort rs{"rs"};
    PinPort rw{"rw"};
    PinPort e{"e"};
    PinPort reset{"reset"};

    DisplayModule(const sc_core::sc_module_name& name, const Bench& bench, PartSetup setup, const ModuleSpec* spec);
    ~DisplayModule() override;

    Display* display() override { return this; }
    std::vector<TimingMargin> timing_margins() const override;

    Technology technology() const override { return spec_.technology; }
    Picture picture() const override { return controller_->picture(); }
    Cell cell_at(int x, int y) const override { return controller_->cell_at(x, y); }
    Cells cells_written(const BusTransfer& transfer) const override {
        return {transfer.is_write() ? last_effect_.cell : kNoCell, kNoCell, kNoCell};
    }
    std::vector<std::string> text() const override { return controller_->text(); }
    Time last_write() const override { return last_write_; }
    std::string describe_state() const override { return controller_->describe_state(); }
    std::string explain(const BusTransfer& transfer) const override;
    std::string why_blank() const override;

    // For its bus.
    const ModuleSpec& spec() const { return spec_; }
    const PartSetup& setup() const { return setup_; }
    const ModuleController& controller() const { return *controller_; }
    bool is_in_reset() const { return in_reset_; }
    Time busy_until() const { return busy_until_; }
    void write(bool is_data, std::uint8_t byte, Time time);
    void finish_read(bool is_data, std::uint8_t byte, Time time);

private:
    class ResetLine;

    void end_of_elaboration() override;
    void lose_power(Time time) override;
    void set_reset(bool held, Time time);
    void report_busy(Time time) const;
    void report_ignored(std::uint8_t command, Time time) const;

    const ModuleSpec& spec_;
    PartSetup setup_;
    Noise noise_;
    std::unique_ptr<ModuleController> controller_;
    std::unique_ptr<ModuleBus> bus_;
    std::unique_ptr<ResetLine> reset_line_;
    Time usual_work_ = 0;
    Time slow_work_ = 0;

    ModuleController::Effect last_effect_;
    bool has_had_byte_ = false;
    bool in_reset_ = false;
    Time last_write_ = 0;
    Time busy_since_ = 0;
    Time busy_until_ = 0;
};

}  // namespace boardless
