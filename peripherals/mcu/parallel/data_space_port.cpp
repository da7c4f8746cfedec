// The bits agree with Microchip's header of the PIC24FJ128GB204; the times are not confirmed by a data sheet.
// Both selects use the strobes and the width of the first.
#include "peripherals/mcu/parallel/parallel_master.hpp"

namespace boardless {
namespace {

class DataSpacePort final : public ParallelMaster {
public:
    DataSpacePort(const sc_core::sc_module_name& name, PinMux& pins, InterruptController& interrupts)
        : ParallelMaster(name, pins, interrupts, "PMCON1", "PMCON2") {
        declare_if_present("PMDOUT1");
        unmodelled().declare(
            enabled_, {{"waiting for an acknowledge",
                        {targets_[0].waits.field_if_present("ACKM"), targets_[1].waits.field_if_present("ACKM")}},
                       {.feature = "a byte enable pin",
                        .fields = {strobes_.field_if_present("PTBE0EN"), strobes_.field_if_present("PTBE1EN")},
                        .severity = Severity::Note},
                       {.feature = "an address pin above PMA15",
                        .fields = {strobes_.field_if_present("PTEN16")},
                        .severity = Severity::Note}});
        chip().external_space = [this](std::uint32_t address, RegisterAccess& access) {
            return serve(address, access);
        };
    }

private:
    /// The registers of one chip select.
    struct Target {
        Register& format;
        Register& base;
        Register& waits;

        bool is_on() const { return format.info->address != 0 && !format.field("CSDIS"); }
        std::uint32_t start() const { return std::uint32_t{base.value} << 8U; }
        int bits() const { return std::array{8, 4, 16, 16}.at(format.field("PTSZ").get()); }
    };

    bool is_master() const override { return control_.field("MODE").get() == 3; }
    bool flags_transfers() const override { return control_.field("IRQM").get() == 1; }

    Pinning pinning() const override {
        const auto select = [](const Target& target) {
            return target.is_on() && target.format.field("CSPTEN")
                       ? std::optional(static_cast<bool>(target.format.field("CSP")))
                       : std::nullopt;
        };
        const Target& first = targets_[0];
        return {.has_enable_strobe = static_cast<bool>(first.format.field("SM")),
                .drives_read = static_cast<bool>(strobes_.field("PTRDEN")),
                .drives_write = static_cast<bool>(strobes_.field("PTWREN")),
                .read_is_high = static_cast<bool>(first.format.field("RDSP")),
                .write_is_high = static_cast<bool>(first.format.field("WRSP")),
                .address_lines = enabled_lines_.value,
                .select_is_high = {select(targets_[0]), select(targets_[1])},
                .data_bits = first.bits()};
    }

    /// A read gives what the last one fetched, which is also in PMDIN1.
    bool serve(std::uint32_t address, RegisterAccess& access) {
        const unsigned index =
            targets_[1].is_on() && targets_[1].start() > targets_[0].start() && address >= targets_[1].start() ? 1 : 0;
        const Target& target = targets_.at(index);
        if (!enabled_ || !target.is_on() || address < target.start()) {
            return false;
        }
        const std::uint16_t data = std::exchange(access.value, data_.value);
        if (!is_ready(access.is_write, access.time)) {
            return true;
        }
        const auto bits = static_cast<unsigned>(targets_[0].bits());
        // At every width, as in DS39730A, 42.4.1.9: only the byte enables tell the parts of a word apart.
        const std::uint32_t word_address = (address - target.start()) / 2;
        std::deque<Transfer> transfers;
        for (unsigned shift = 0; shift < 16; shift += bits) {
            if ((access.mask >> shift & ((1U << bits) - 1)) != 0) {
                transfers.push_back(
                    {access.is_write, static_cast<std::uint16_t>(data >> shift), word_address, 1U << index, shift});
            }
        }
        const auto quarters = [&](const char* field, unsigned least) {
            return 4 * target.waits.field(field).get() + least;
        };
        start(transfers, {quarters("DWAITB", 1), quarters("DWAITM", access.is_write ? 2 : 3), quarters("DWAITE", 1)},
              access.cycle);
        return true;
    }

    Register& strobes_ = declare_setting("PMCON3");
    Register& enabled_lines_ = declare_setting("PMCON4");
    std::array<Target, 2> targets_{
        {{declare_setting("PMCS1CF"), declare_setting("PMCS1BS"), declare_setting("PMCS1MD")},
         {declare_setting("PMCS2CF"), declare_setting("PMCS2BS"), declare_setting("PMCS2MD")}}};
};

}  // namespace

std::unique_ptr<ParallelMaster> make_data_space_port(const char* name, PinMux& pins, InterruptController& interrupts) {
    return std::make_unique<DataSpacePort>(name, pins, interrupts);
}

}  // namespace boardless
