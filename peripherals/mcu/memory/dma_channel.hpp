#pragma once

#include <memory>

#include "peripherals/mcu/system/interrupt_controller.hpp"

namespace boardless {

/// A DMA channel: each request of its trigger moves data, two cycles later. A variant adds the registers.
/// Not modelled: the cycles that it takes from the CPU or from other channels, collisions, and RAM from 0x8000 up.
class DmaChannel : public Peripheral {
public:
    Reason why_frozen(const Register& word, std::uint16_t mask) const override;
    Reason why_no_interrupt(int irq) const override;

protected:
    DmaChannel(const sc_core::sc_module_name& name, int unit, ChipContext& chip, InterruptController& interrupts,
               std::string_view control);

    /// Null if no interrupt triggers it.
    virtual InterruptLine* trigger() const = 0;
    virtual void transfer(Cycle cycle) = 0;

    void reset(Cycle cycle) override;
    /// Call it when CHEN or the trigger may have changed.
    void follow_settings(Cycle cycle);
    void request(Cycle cycle);
    /// These reach RAM and the registers.
    std::uint16_t read(std::uint32_t address, bool is_byte, Cycle cycle);
    void write(std::uint32_t address, bool is_byte, std::uint16_t value, Cycle cycle);

    Register& control_;
    Field enabled_ = control_.field("CHEN");
    InterruptController& interrupts_;
    InterruptLine& interrupt_;

private:
    void access(RegisterAccess& access, std::uint32_t address, bool is_byte);

    InterruptLine* trigger_line_ = nullptr;
    bool is_counted_ = false;
    Event moves_{chip().events, [this](Cycle cycle) { transfer(cycle); }};
};

// The variants.

/// Between a peripheral and RAM, as on the dsPIC33F and 33E.
std::unique_ptr<DmaChannel> make_peripheral_dma(const char* name, int unit, ChipContext& chip,
                                                InterruptController& interrupts);
/// Between any two addresses, as on the PIC24F. The unit's settings give each trigger's number.
std::unique_ptr<DmaChannel> make_address_dma(const char* name, const UnitInfo& unit, ChipContext& chip,
                                             InterruptController& interrupts);

}  // namespace boardless
