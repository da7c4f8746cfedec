// Follows DS39881E, section 18.
#include "peripherals/mcu/parallel/parallel_master.hpp"

namespace boardless {
namespace {

class RegisterPortMaster final : public ParallelMaster {
public:
    RegisterPortMaster(const sc_core::sc_module_name& name, PinMux& pins, InterruptController& interrupts)
        : ParallelMaster(name, pins, interrupts, "PMCON", "PMMODE") {
        status_.writable = 0x7FFF;  // Some headers leave MODE16 out.
        address_.writable = 0xFFFF;
        unmodelled().declare(enabled_, {{.feature = "the byte enable pin",
                                         .fields = {control_.field_if_present("PTBEEN")},
                                         .severity = Severity::Note}});
        data_.on_write = [this](RegisterAccess& access) {
            if (is_ready(true, access.time)) {
                data_.store(access);
                transfer(true, access.cycle);
            }
        };
        // A read gives what the last one fetched.
        data_.on_read = [this](RegisterAccess& access) {
            if (!access.is_debug && is_ready(false, access.time)) {
                access.steady_until = access.cycle;
                transfer(false, access.cycle);
            }
        };
    }

private:
    static constexpr std::uint16_t kWide = 1U << 10U;
    static constexpr unsigned kFirstSelect = 14;

    bool is_master() const override { return (status_.value & 0x0200U) != 0; }
    bool flags_transfers() const override { return status_.field("IRQM").get() == 1; }
    /// The bits of PMADDR that are selects, by CSF.
    unsigned select_bits() const {
        const unsigned function = control_.field("CSF").get();
        return function == 0 ? 0 : function == 1 ? 0x8000 : 0xC000;
    }

    Pinning pinning() const override {
        const auto select = [&](unsigned bit, const char* polarity) {
            return ((select_bits() & enabled_lines_.value) >> bit & 1U) != 0
                       ? std::optional(static_cast<bool>(control_.field_if_present(polarity)))
                       : std::nullopt;
        };
        return {.has_enable_strobe = (status_.value & 0x0100U) != 0,
                .drives_read = static_cast<bool>(control_.field("PTRDEN")),
                .drives_write = static_cast<bool>(control_.field("PTWREN")),
                .read_is_high = static_cast<bool>(control_.field("RDSP")),
                .write_is_high = static_cast<bool>(control_.field("WRSP")),
                .address_lines = static_cast<std::uint16_t>(enabled_lines_.value & ~select_bits()),
                .select_is_high = {select(kFirstSelect, "CS1P"), select(kFirstSelect + 1, "CS2P")}};
    }

    void transfer(bool is_write, Cycle cycle) {
        std::deque<Transfer> transfers;
        for (unsigned shift = 0; shift < ((status_.value & kWide) != 0 ? 16 : 8); shift += 8) {
            transfers.push_back({is_write, static_cast<std::uint16_t>(data_.value >> shift), address_.value,
                                 (address_.value & select_bits()) >> kFirstSelect, shift});
        }
        // Without waits in the middle, all takes one cycle.
        const unsigned middle = status_.field("WAITM").get();
        start(transfers,
              middle == 0
                  ? Waits()
                  : Waits{4 * status_.field("WAITB").get() + 4, 4 * middle + 2, 4 * status_.field("WAITE").get() + 4},
              cycle);

        const unsigned step = status_.field("INCM").get();
        const unsigned next = address_.value + (step == 1 ? 1 : step == 2 ? -1 : 0);
        address_.value = (address_.value & select_bits()) | (next & ~select_bits());
    }

    Register& address_ = declare("PMADDR");
    Register& enabled_lines_ = declare_setting("PMAEN");
};

}  // namespace

std::unique_ptr<ParallelMaster> make_register_port(const char* name, PinMux& pins, InterruptController& interrupts) {
    return std::make_unique<RegisterPortMaster>(name, pins, interrupts);
}

}  // namespace boardless
