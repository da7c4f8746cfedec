#pragma once

#include <array>
#include <bit>
#include <functional>
#include <memory>
#include <vector>

#include "peripherals/core/rare.hpp"
#include "peripherals/mcu/base/peripheral.hpp"
#include "peripherals/mcu/core_link.hpp"

namespace boardless {

class InterruptController;

/// One interrupt, as its source sees it.
class InterruptLine {
public:
    InterruptLine(InterruptController& controller, int irq, Field flag, Field enable, Field priority)
        : controller_(controller), irq_(irq), flag_(flag), enable_(enable), priority_(priority) {}

    const Field& enable() const { return enable_; }
    int irq() const { return irq_; }
    bool is_set() const { return static_cast<bool>(flag_); }
    bool is_enabled() const { return static_cast<bool>(enable_); }
    /// Raising it again would change nothing.
    bool is_saturated() const { return is_set() && channels_.empty(); }
    /// The CPU or a DMA channel acts as soon as it is raised.
    bool is_awaited() const { return is_enabled() || !channels_.empty(); }
    /// Has DMA channel `number` hear of each raise, whatever the flag and the enable are. Null ends that.
    void set_channel(int number, std::function<void(Cycle)> channel, Cycle cycle);
    Reason why_never_raised() const;
    void raise(Cycle cycle);
    /// Names an event that leads to the flag and need not be urgent, so that a poll of the flag stops there.
    void add_cause(const Event& event);
    /// Called when the firmware has cleared the flag. A source need plan nothing while its flag is set.
    void on_clear(std::function<void(Cycle)> handler) { on_clear_ = std::move(handler); }

private:
    friend class InterruptController;
    using Channel = std::pair<int, std::function<void(Cycle)>>;

    InterruptController& controller_;
    int irq_;
    Field flag_;
    Field enable_;
    Field priority_;
    Cycle requesting_since_ = 0;
    std::uint64_t times_taken_ = 0;  // Since the flag or the enable last changed.
    const Peripheral* source_ = nullptr;
    std::function<void(Cycle)> on_clear_;
    std::vector<Channel> channels_;  // By number.
    std::vector<const Event*> causes_;
};

/// Flags, enables, priorities, traps, the CPU's level and register set, and DISI. Follows DS70184B.
class InterruptController : public Peripheral {
public:
    InterruptController(const sc_core::sc_module_name& name, ChipContext& chip);

    /// The interrupt with that flag, such as "T#IF" in the source's spelling.
    InterruptLine& connect(std::string_view flag, const Peripheral& source);
    /// The same for one that only some chips have. Where it is absent, raising it does nothing.
    InterruptLine& connect_if_present(std::string_view flag, const Peripheral& source);
    /// For a DMA trigger. A number that has no interrupt gives a line that is never raised.
    InterruptLine& line(int irq) {
        return irq >= 0 && irq < std::ssize(lines_) && lines_[irq] ? *lines_[irq] : absent_line_;
    }
    /// Called when has_request() or would_wake() may have changed.
    void on_change(std::function<void(Cycle)> handler) { on_change_ = std::move(handler); }

    bool has_request() const { return request_.has_value(); }
    /// Whether any interrupt would end Idle or Sleep. The CPU's level has no say in that.
    bool would_wake() const { return would_wake_; }
    int level() const { return static_cast<int>(trap_level_bit_.get() << 3 | level_.get()); }

    // As in CoreLink.
    std::optional<InterruptEntry> take(Cycle cycle);
    void return_to(int level, Cycle cycle);
    unsigned register_set() const { return register_set_.get(); }
    void select_register_set(unsigned set);
    void raise_trap(Trap trap, Cycle cycle, std::string_view cause);
    void hold(unsigned count, Cycle cycle);
    bool may_interrupt(int irq) const;
    bool may_preempt(int irq, Cycle cycle) const;
    /// Why none of the enabled interrupts will come. Nothing if one may.
    Reason why_none_comes() const;
    Reason why_frozen(const Register& word, std::uint16_t mask) const override;

private:
    friend class InterruptLine;
    static constexpr int kLevels = 16;
    static constexpr int kTopPriority = 7;
    static constexpr int kNoIrq = -1;

    struct Bank {
        Register* flags;
        Register* enables;
        std::uint16_t flags_with_causes = 0;
        Cycle last_read = 0;
    };
    struct TrapLine {
        int irq;
        int level;
        Field flag;
        Cycle requesting_since = 0;
    };
    struct Request {
        int irq;
        int level;
        Cycle since;
    };

    void reset(Cycle cycle) override;
    void declare_line(const VectorInfo& vector);
    void declare_core_registers();
    void read_flags(std::size_t bank, RegisterAccess& access);
    BOARDLESS_RARE void poll_enabled_flag(const InterruptLine& line, RegisterAccess& access);
    void write_flags(std::size_t bank, RegisterAccess& access);
    BOARDLESS_RARE void check_wiped_requests(std::size_t bank, std::uint16_t wiped, const RegisterAccess& access) const;
    void write_enables(std::size_t bank, RegisterAccess& access);
    void write_priorities(Register& word, int first_irq, RegisterAccess& access);
    void write_traps(RegisterAccess& access);
    void set_level(int level, Cycle cycle);
    void level_changed(int previous, Cycle cycle);
    void update(Cycle cycle);
    void read_hold(RegisterAccess& access, bool as_count) const;
    Reason why_flag_frozen(const InterruptLine& line) const;
    template <typename Visit>
    void for_lines(std::size_t bank, unsigned bits, Visit visit) const;

    Register& status_ = declare("SR");
    Register& core_control_ = declare("CORCON");
    Register& hold_count_ = declare("DISICNT");
    Register& control1_ = declare("INTCON1");
    Register& control2_ = declare("INTCON2");
    Register& last_taken_ = declare_if_present("INTTREG");
    Register& register_sets_ = declare_if_present("CTXTSTAT");
    Field level_ = status_.field("IPL");
    Field trap_level_bit_ = core_control_.sticky("IPL3");
    Field nesting_disabled_ = control1_.field("NSTDIS");
    Field alternate_table_ = control2_.field_if_present("ALTIVT|AIVTEN");
    Field all_enabled_ = control2_.field_if_present("GIE");
    Field holding_ = control2_.status("DISI");
    Field last_vector_ = last_taken_.status("VECNUM");
    Field last_level_ = last_taken_.status("ILR");
    Field register_set_ = register_sets_.status("CCTXI");
    Field selected_register_set_ = register_sets_.status("MCTXI");

    std::array<std::uint8_t, kLevels> handlers_set_{};     // That FALTREG gives each priority; 0 for none.
    std::array<std::uint8_t, kLevels> interrupted_set_{};  // That each level had when it was last interrupted.
    std::vector<Bank> banks_;
    unsigned enabled_banks_ = 0;                         // A bit for each that has an enable set.
    std::vector<std::unique_ptr<InterruptLine>> lines_;  // By irq; null where reserved.
    Field no_bit_ = chip().registers.make_absent().field_if_present("");
    InterruptLine absent_line_{*this, kNoIrq, no_bit_, no_bit_, no_bit_};
    std::vector<TrapLine> traps_;
    std::uint16_t trap_flags_ = 0;                    // Those in INTCON1.
    std::array<Cycle, kLevels> above_level_since_{};  // For each priority.
    Cycle hold_end_ = 0;
    Event hold_ends_{chip().events, [this](Cycle cycle) { update(cycle); }};
    /// A loop that waits on a flag which a handler takes too.
    struct Poll {
        const InterruptLine* line = nullptr;
        int level = 0;
        Cycle last_read = 0;
        bool is_tight = false;
        bool was_taken = false;
    } poll_;
    std::optional<Request> request_;
    bool would_wake_ = false;
    std::function<void(Cycle)> on_change_;
};

template <typename Visit>
void InterruptController::for_lines(std::size_t bank, unsigned bits, Visit visit) const {
    for (; bits != 0; bits &= bits - 1) {
        if (const auto& line = lines_[bank * kInterruptsPerBank + std::countr_zero(bits)]) {
            visit(*line);
        }
    }
}

}  // namespace boardless
