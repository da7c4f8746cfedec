#pragma once

#include <cstring>

#include "peripherals/mcu/register_bus.hpp"
#include "peripherals/registers/register_access.hpp"

namespace boardless {

/// A CPU's end of the register bus. It runs ahead of the kernel, and each access carries that lead as its delay.
class RegisterInitiator : public sc_core::sc_module, private tlm::tlm_bw_transport_if<> {
public:
    RegisterInitiator(const sc_core::sc_module_name& name, RegisterTargetSocket& target) : sc_module(name) {
        socket_.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
        socket_.bind(target);
        payload_.set_data_ptr(reinterpret_cast<unsigned char*>(&word_));
        payload_.set_data_length(sizeof word_);
        payload_.set_streaming_width(sizeof word_);
        payload_.set_extension(&extension_);
    }
    ~RegisterInitiator() override { payload_.clear_extension(&extension_); }

    /// Fills in a read's value and steady_until.
    [[gnu::always_inline]] void transport(RegisterAccess& access) {
        const Time now = kernel_time_.value();
        const Time lead = access.time > now ? access.time - now : 0;
        // sc_time::from_value() would be a call into the SystemC library, on every access.
        sc_core::sc_time delay;
        static_assert(sizeof delay == sizeof lead);
        std::memcpy(static_cast<void*>(&delay), &lead, sizeof delay);
        payload_.set_command(access.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
        payload_.set_address(access.address);
        payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        word_ = access.value;
        extension_.mask = access.mask;
        extension_.cycle = access.cycle;
        target_->b_transport(payload_, delay);
        access.value = word_;
        access.steady_until = extension_.steady_until;
        access.ramp = extension_.ramp;
    }

    /// A read of the whole word at the access's cycle, which changes nothing.
    void peek(RegisterAccess& access) {
        payload_.set_read();
        payload_.set_address(access.address);
        extension_.cycle = access.cycle;
        socket_->transport_dbg(payload_);
        access.value = word_;
        access.steady_until = extension_.steady_until;
    }

private:
    void end_of_elaboration() override { target_ = socket_.operator->(); }
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& /*delay*/) override {
        return tlm::TLM_COMPLETED;
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

    RegisterInitiatorSocket socket_{"socket"};
    tlm::tlm_blocking_transport_if<>* target_ = nullptr;
    const sc_core::sc_time& kernel_time_ = sc_core::sc_time_stamp();
    tlm::tlm_generic_payload payload_;
    CpuAccess extension_;
    std::uint16_t word_ = 0;
};

}  // namespace boardless
