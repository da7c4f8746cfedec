#include "peripherals/display/modules/module_bus.hpp"

#include <utility>
#include "peripherals/bus/i2c_target.hpp"
#include "peripherals/bus/parallel_target.hpp"
#include "peripherals/bus/spi_target.hpp"
#include "peripherals/display/modules/half_bytes.hpp"

namespace boardless {
namespace {

class I2cModuleBus final : public ModuleBus, private I2cController {
public:
    explicit I2cModuleBus(DisplayModule& module)
        : ModuleBus(module, module.spec().i2c),
          module_(module),
          target_(module, module.sda, module.scl, module.setup(), checks, *this) {}

    std::string why_no_write() const override { return target_.why_unaddressed(); }

private:
    // The control byte.
    static constexpr unsigned kOneByteFollows = 0x80;
    static constexpr unsigned kIsData = 0x40;

    bool begin(bool /*is_read*/, Time /*time*/) override {
        control_.reset();
        return !module_.is_in_reset();
    }

    bool write(std::uint8_t byte, Time time) override {
        if (!control_) {
            control_ = byte;
            return true;
        }
        module_.write((*control_ & kIsData) != 0, byte, time);
        if ((*control_ & kOneByteFollows) != 0) {
            control_.reset();
        }
        return true;
    }

    std::uint8_t read(Time /*time*/) override { return module_.controller().read(false); }

    DisplayModule& module_;
    I2cTarget target_;
    std::optional<std::uint8_t> control_;
};

class SpiModuleBus final : public ModuleBus, private SpiController {
public:
    explicit SpiModuleBus(DisplayModule& module)
        : ModuleBus(module, module.spec().spi),
          module_(module),
          target_(module, {module.sck, module.mosi, &module.cs, nullptr, {{module.dc, false}}}, checks, *this) {}

    void restart() override { target_.restart_byte(); }
    std::string why_no_write() const override { return target_.why_no_byte(); }

private:
    void take_byte(std::uint8_t byte, Time time) override {
        if (target_.other_floats(0)) {
            target_.report_floating_other(0, time);
        }
        module_.write(target_.other_level(0), byte, time);
    }

    void other_changed(int index, bool is_edge, Time time) override {
        if (is_edge) {
            target_.check_between_bytes(index, time);
        }
    }

    DisplayModule& module_;
    SpiTarget target_;
};

/// Five ones, R/W, RS and a zero open a frame. Each byte then comes as two halves, with four zeros after each.
class FramedModuleBus final : public ModuleBus, private SpiController {
public:
    explicit FramedModuleBus(DisplayModule& module)
        : ModuleBus(module, module.spec().spi),
          module_(module),
          target_(module, {.clock = module.sck, .input = module.mosi, .select = &module.cs, .select_level = true},
                  checks, *this) {
        target_.want_bits(true);
    }

    void restart() override {
        bits_ = {};
        recent_ = 0;
    }
    std::string why_no_write() const override {
        const std::string reason = target_.why_no_byte();
        return reason.empty() && has_had_bits_
                   ? "no frame has come; start each with 0xF8 for a command or 0xFA for data"
                   : reason;
    }

private:
    void take_bit(bool bit, Time time) override {
        constexpr unsigned kSync = 0x1F;
        has_had_bits_ = true;
        recent_ = recent_ << 1U | (bit ? 1 : 0);
        if ((recent_ & kSync) == kSync && bits_.value_or(0) >= 0) {
            bits_ = -3;
        } else if (bits_ && ++*bits_ == 0) {
            is_data_ = (recent_ & 2U) != 0;
        } else if (bits_ == 16) {
            bits_ = 0;
            module_.write(is_data_, (recent_ >> 8U & 0xF0U) | (recent_ >> 4U & 0x0FU), time);
        }
    }

    void deselected(Time /*time*/) override { restart(); }

    DisplayModule& module_;
    SpiTarget target_;
    unsigned recent_ = 0;
    std::optional<int> bits_;  // Of the byte under way; negative in a frame's opening.
    bool is_data_ = false;
    bool has_had_bits_ = false;
};

ParallelPorts parallel_ports(const DisplayModule& module) {
    if (module.rs.is_wired()) {
        return {.data = module.data, .rs = module.rs, .rw = module.rw, .e = module.e, .read_hold = 20 * kNanosecond};
    }
    return {.data = module.data,
            .rs = module.dc,
            .rw = module.rw,
            .e = module.e,
            .selects = {&module.cs},
            .read_hold = 5 * kNanosecond};
}

class ParallelModuleBus final : public ModuleBus, private ParallelController {
public:
    explicit ParallelModuleBus(DisplayModule& module)
        : ModuleBus(module, module.spec().parallel),
          module_(module),
          target_(module, parallel_ports(module), checks, *this) {}

    void restart() override { halves_ = {}; }
    std::string why_no_write() const override { return target_.why_no_write(); }

private:
    bool is_wide() const { return module_.controller().has_eight_bit_bus(); }

    void write(const ParallelStrobe& strobe) override {
        // Drivers give their lines their first levels while they hold the module in reset.
        if (module_.is_in_reset()) {
            return;
        }
        if (const std::optional<std::uint8_t> byte = halves_.assemble(strobe.byte, is_wide())) {
            module_.write(strobe.is_data, *byte, strobe.time);
        }
    }

    Answer read(unsigned /*chips*/, bool is_data, Time time) override {
        const bool shows_busy = !is_data && time < module_.busy_until();
        return halves_.answer(module_.controller().read(is_data) | (shows_busy ? 0x80 : 0), is_wide(),
                              shows_busy ? module_.busy_until() : kNever);
    }

    void finish_read(const ParallelStrobe& strobe) override {
        if (const std::optional<std::uint8_t> byte = halves_.assemble(strobe.byte, is_wide())) {
            module_.finish_read(strobe.is_data, *byte, strobe.time);
        }
    }

    std::uint8_t ignored_lines(const ParallelStrobe& strobe) const override {
        return module_.is_in_reset() ? 0xFF : module_.rs.is_wired() ? HalfBytes::ignored_lines(strobe, is_wide()) : 0;
    }

    DisplayModule& module_;
    HalfBytes halves_;
    ParallelTarget target_;
};

}  // namespace

std::unique_ptr<ModuleBus> make_module_bus(DisplayModule& module) {
    if (module.sda.is_wired()) {
        return std::make_unique<I2cModuleBus>(module);
    }
    if (module.e.is_wired()) {
        return std::make_unique<ParallelModuleBus>(module);
    }
    if (module.spec().has_serial_frames) {
        return std::make_unique<FramedModuleBus>(module);
    }
    return std::make_unique<SpiModuleBus>(module);
}

TimingRule reset_rule(const ModuleSpec& spec) {
    return {"tRW", spec.reset_pulse, "reset was low for", "hold it low for longer"};
}

}  // namespace boardless
