#pragma once

#include <verilated.h>

#include <systemc>

namespace boardless {

/// A signal that takes its value at once. The CPU runs ahead of the kernel and cannot wait for a delta cycle.
template <typename Value>
class Wire final : public sc_core::sc_signal<Value> {
public:
    template <typename Port>
    explicit Wire(Port& port) {
        port.bind(*this);
    }

    void write(const Value& value) override { this->m_cur_val = this->m_new_val = value; }
};

/// A Verilated SystemC module with an input `clk_i`, clocked by plain calls: an sc_clock at Fcy would be ten times
/// slower.
template <typename Model>
class VerilatedModule {
public:
    explicit VerilatedModule(const char* name) : model_(single_threaded(name)) {}

    Model* operator->() { return &model_; }

    /// Lets the outputs follow the inputs.
    void settle() { model_.eval(); }

    /// The inputs must be set.
    void clock() {
        clock_.write(false);
        settle();
        clock_.write(true);
        settle();
    }

private:
    static const char* single_threaded(const char* name) {
        Verilated::threadContextp()->threads(1);
        return sc_core::sc_gen_unique_name(name);
    }

    Model model_;
    Wire<bool> clock_{model_.clk_i};
};

}  // namespace boardless
