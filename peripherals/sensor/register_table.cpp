// A part that the project file describes: 256 bytes, some of which follow sliders.

#include <fmt/core.h>

#include <array>
#include <bitset>
#include <cmath>

#include "peripherals/sensor/register_part.hpp"
#include "peripherals/sensor/sensor_types.hpp"

namespace boardless {
namespace {

/// No data sheet is known, so the limits ask only for 10 MHz at most, and for SPI mode 0 or 3.
std::span<const TimingRule> table_spi_rules() {
    static const std::vector<TimingRule> kRules = SpiExchange::rules({{{"tSCK", 100 * kNanosecond},
                                                                       {"tCH", 0},
                                                                       {"tCL", 0},
                                                                       {"tDS", 5 * kNanosecond},
                                                                       {"tDH", 5 * kNanosecond},
                                                                       {"tCSS", 0},
                                                                       {"tCSH", 0}}},
                                                                     {"tCSD", 0});
    return kRules;
}

class RegisterTable final : public RegisterPart {
public:
    RegisterTable(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
        : RegisterPart(name, bench, setup, I2cTarget::Speed::Fast, table_spi_rules()) {
        if (const auto names = setup.settings.find("controls"); names != setup.settings.end()) {
            for (const std::string& control : std::get<std::vector<std::string>>(names->second)) {
                add_quantity(control, "controls." + control + ".");
            }
        }
        reset();
    }

private:
    struct Quantity {
        const Control& control;
        unsigned address;
        unsigned bytes;
        bool is_little_endian;
        double per_unit;
        double offset;
    };

    void add_quantity(const std::string& name, const std::string& prefix) {
        const auto real = [&](const char* key) { return std::get<double>(setup().settings.at(prefix + key)); };
        quantities_.push_back(
            {add_slider(name, real("min"), real("max"), 0, setup().text(prefix + "unit"), real("value")),
             static_cast<unsigned>(setup().number(prefix + "register")),
             static_cast<unsigned>(setup().number(prefix + "bytes")), setup().text(prefix + "order") == "little",
             real("per_unit"), real("offset")});
        for (unsigned i = 0; i < quantities_.back().bytes; ++i) {
            is_of_control_.set(quantities_.back().address + i);
        }
    }

    void reset() {
        for (std::size_t address = 0; address < bytes_.size(); ++address) {
            const std::string key = fmt::format("reset.{}", address);
            bytes_.at(address) = setup().settings.contains(key) ? setup().number(key) : 0;
        }
    }

    void lose_power(Time time) override {
        RegisterPart::lose_power(time);
        reset();
    }

    SpiCommand decode(std::uint8_t byte) const override {
        return {static_cast<unsigned>((byte & setup().number("spi_mask")) | setup().number("spi_base")),
                ((byte & 0x80U) != 0) == (setup().text("spi_read") == "high")};
    }

    void begin_transfer(Time /*time*/) override {
        for (const Quantity& quantity : quantities_) {
            const auto counts =
                static_cast<std::uint64_t>(std::llround(quantity.control.value * quantity.per_unit + quantity.offset));
            for (unsigned i = 0; i < quantity.bytes; ++i) {
                const unsigned place = quantity.is_little_endian ? i : quantity.bytes - 1 - i;
                bytes_.at(quantity.address + place) = counts >> 8 * i & 0xFFU;
            }
        }
    }

    std::uint8_t read_register(unsigned address, Time /*time*/) override { return bytes_.at(address); }

    void write_register(unsigned address, std::uint8_t byte, Time /*time*/) override {
        if (!is_of_control_.test(address)) {
            bytes_.at(address) = byte;
        }
    }

    std::array<std::uint8_t, 256> bytes_{};
    std::bitset<256> is_of_control_;
    std::vector<Quantity> quantities_;
};

std::optional<std::string> find_table_fault(const PartSetup& setup) {
    if (setup.has_pin("sda") && setup.number("address") == 0) {
        return "on I2C it needs its address of 7 bits; add one, as in address = 0x39";
    }
    return std::nullopt;
}

}  // namespace

PartType register_table_type() {
    return RegisterPart::with_spi({.name = "registers",
                                   .pins = {{"sda"}, {"scl"}},
                                   .settings = I2cTarget::settings(0, I2cTarget::Speed::Fast,
                                                                   {SettingSpec::choice("spi_read", {"high", "low"}),
                                                                    SettingSpec::integer("spi_mask", 0x7F, 0, 0x7F),
                                                                    SettingSpec::integer("spi_base", 0, 0, 0xFF)}),
                                   .construct = constructor_of<RegisterTable>(),
                                   .find_fault = find_table_fault},
                                  table_spi_rules());
}

}  // namespace boardless
