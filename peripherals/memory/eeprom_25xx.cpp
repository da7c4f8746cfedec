// An SPI EEPROM of Microchip's 25 series, from the 25LC010A to the 25LC1024.

#include <bit>

#include "peripherals/memory/spi_memory.hpp"

namespace boardless {
namespace {

/// Those of the 25LC256 at 4.5 V and over.
std::span<const TimingRule> eeprom_25xx_rules() {
    static const std::vector<TimingRule> kRules = SpiExchange::rules({{{"tCLK", 100 * kNanosecond},
                                                                       {"tHI", 50 * kNanosecond},
                                                                       {"tLO", 50 * kNanosecond},
                                                                       {"tSU", 10 * kNanosecond},
                                                                       {"tHD", 20 * kNanosecond},
                                                                       {"tCSS", 50 * kNanosecond},
                                                                       {"tCSH", 100 * kNanosecond}}},
                                                                     {"tCSD", 50 * kNanosecond});
    return kRules;
}

std::size_t page_of(const PartSetup& setup) {
    const std::int64_t bytes = setup.number("bytes");
    const std::size_t usual = bytes <= 2048    ? 16
                              : bytes <= 8192  ? 32
                              : bytes <= 32768 ? 64
                              : bytes <= 65536 ? 128
                                               : 256;
    return setup.number("page") != 0 ? setup.number("page") : usual;
}

class Eeprom25xx final : public SpiMemory {
public:
    Eeprom25xx(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
        : SpiMemory(name, bench, setup, eeprom_25xx_rules(), page_of(setup),
                    setup.number("bytes") <= 512     ? 1
                    : setup.number("bytes") <= 65536 ? 2
                                                     : 3) {}

private:
    // The chips with one address byte take a ninth bit from the opcode.
    bool accept(Time time) override {
        if (address_bytes_ == 1 && *opcode_ < 0x10) {
            address_ = *opcode_ >> 3U;
            *opcode_ &= 0x07U;
        }
        return SpiMemory::accept(time);
    }

    void execute(std::size_t count, Time time) override {
        SpiMemory::execute(count, time);
        status_ &= 0x8CU;  // WPEN, BP1 and BP0.
    }

    std::uint8_t written(std::size_t /*address*/, std::uint8_t byte, Time /*time*/) override { return byte; }

    // BP1 and BP0 protect the upper quarter, the upper half, or all.
    bool is_protected(std::size_t address) const override {
        const unsigned level = status_ >> 2U & 3U;
        return level != 0 && address >= bytes_.size() - (bytes_.size() >> (3 - level));
    }
};

std::optional<std::string> find_25xx_fault(const PartSetup& setup) {
    const auto bytes = static_cast<std::size_t>(setup.number("bytes"));
    if (std::has_single_bit(bytes) && std::has_single_bit(page_of(setup)) && page_of(setup) <= bytes) {
        return std::nullopt;
    }
    return "bytes and page are powers of two, and a page fits the chip; a 25LC256 has bytes = 32768 and page = 64";
}

}  // namespace

PartType eeprom_25xx_type() {
    return {.name = "eeprom-25xx",
            .pins = {{"cs"}, {"mosi"}, {"miso"}, {"sck"}},
            .settings =
                with_limits({SettingSpec::integer("bytes", 32768, 128, 262144), SettingSpec::integer("page", 0, 0, 256),
                             SettingSpec::duration("write_time", 5 * kMillisecond)},
                            eeprom_25xx_rules()),
            .construct = constructor_of<Eeprom25xx>(),
            .find_fault = find_25xx_fault};
}

}  // namespace boardless
