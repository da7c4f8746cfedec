#include "sim/engine/binary/core/core_registers.hpp"

#include <string>

namespace boardless::binary {
namespace {

// The bits of SR that are not the ALU's. B's flags lie one below A's.
constexpr unsigned kRepeating = 0x0010;
constexpr unsigned kLevel = 0x00E0;
constexpr unsigned kInDoLoop = 0x0200;
constexpr unsigned kEitherSaturated = 0x0400;
constexpr unsigned kEitherOverflowed = 0x0800;
constexpr unsigned kSaturatedA = 0x2000;
constexpr unsigned kOverflowedA = 0x8000;

template <typename Value>
Value with_word(Value whole, unsigned shift, std::uint16_t word) {
    return (whole & ~(Value{0xFFFF} << shift)) | Value{word} << shift;
}

}  // namespace

CoreRegisters::CoreRegisters(Core& core, const Device& device) : core_(core), device_(device) {
    const std::uint16_t count_bits = isa::loop_count_mask(device.core);
    declare("SR", Kind::Status, {});
    declare("CORCON", Kind::Control, {});
    declare("SPLIM", Kind::Plain, {&core.stack_limit, 0xFFFE});
    declare("TBLPAG", Kind::Plain, {&core.table_page, 0xFF});
    declare("PSVPAG", Kind::Plain, {&core.read_page, 0xFF});
    declare("DSRPAG", Kind::Plain, {&core.read_page, 0x3FF});
    declare("DSWPAG", Kind::Plain, {&core.write_page, 0x1FF});
    declare("RCOUNT", Kind::Plain, {&core.repeat_count, count_bits});
    declare("DCOUNT", Kind::Plain, {&core.do_loop.count, count_bits});
    declare("MODCON", Kind::Plain, {&core.modulo_control, 0xCFFF});
    declare("XBREV", Kind::Plain, {&core.bit_reversal});
    for (const unsigned second : {0U, 1U}) {
        const std::string space = second != 0 ? "Y" : "X";
        declare(space + "MODSRT", Kind::Plain, {&core.modulo_starts[second], 0xFFFE});
        declare(space + "MODEND", Kind::Plain, {&core.modulo_ends[second]});
        const std::string half = second != 0 ? "H" : "L";
        declare("PC" + half, Kind::Counter, {.shift = 16 * second});
        declare("DOSTART" + half, Kind::DoStart, {.shift = 16 * second});
        declare("DOEND" + half, Kind::DoEnd, {.shift = 16 * second});
        for (const unsigned word : {0U, 1U, 2U}) {
            declare(std::string("ACC") + "AB"[second] + "LHU" [word], Kind::Accumulator,
                    { .shift = 16 * word, .accumulator = second });
        }
    }
}

void CoreRegisters::declare(std::string_view name, Kind kind, const View& view) {
    if (const RegisterInfo* info = device_.find_register(name)) {
        kinds_.at(info->address / 2) = kind;
        views_.at(info->address / 2) = view;
    }
}

void CoreRegisters::reset() {
    for (const RegisterInfo& info : device_.registers) {
        if (info.reset && info.address < kWorkingRegistersEnd) {
            core_.set_w(info.address / 2, *info.reset);
        } else if (info.reset && holds(info.address)) {
            write(info.address, 0xFFFF, *info.reset);
        }
    }
}

std::uint16_t CoreRegisters::chip_bits(std::uint16_t address) const {
    const Kind kind = kinds_[address / 2];
    return kind == Kind::Status ? kLevel : kind == Kind::Control ? corcon::kTrapLevel : 0;
}

std::uint16_t CoreRegisters::status() const {
    unsigned bits = core_.flags.bits() | (core_.is_repeating ? kRepeating : 0) | (core_.do_level > 0 ? kInDoLoop : 0);
    for (const unsigned which : {0U, 1U}) {
        bits |= core_.accumulators[which].overflowed ? kOverflowedA >> which | kEitherOverflowed : 0;
        bits |= core_.accumulators[which].saturated ? kSaturatedA >> which | kEitherSaturated : 0;
    }
    return static_cast<std::uint16_t>(bits);
}

void CoreRegisters::set_status_low_byte(std::uint8_t value) {
    core_.flags.set_bits((core_.flags.bits() & Flags::kDC) | value);
    core_.is_repeating = core_.repeat_is_fresh = (value & kRepeating) != 0;
}

std::uint16_t CoreRegisters::read(std::uint16_t address) const {
    const View& view = views_[address / 2];
    switch (kinds_[address / 2]) {
        case Kind::Status:
            return status();
        case Kind::Control:
            return core_.control | (core_.do_level << 8U & corcon::kDoLevel) | core_.frame_is_active * corcon::kWindow;
        case Kind::Accumulator:
            return core_.accumulators[view.accumulator].value >> view.shift;
        case Kind::Counter:
            return core_.pc >> view.shift;
        case Kind::DoStart:
            return core_.do_loop.start >> view.shift;
        case Kind::DoEnd:
            return core_.do_loop.end >> view.shift;
        default:
            return *view.plain;
    }
}

void CoreRegisters::write(std::uint16_t address, std::uint16_t mask, std::uint16_t value) {
    constexpr std::uint32_t kProgramAddress = 0x7FFFFE;
    const View& view = views_[address / 2];
    const std::uint16_t old = read(address);
    const std::uint16_t word = ((old & ~mask) | (value & mask)) & view.writable;
    switch (kinds_[address / 2]) {
        case Kind::Status:
            write_status(word, word ^ old);
            break;
        case Kind::Control:
            write_control(word);
            break;
        case Kind::Accumulator: {
            std::int64_t& whole = core_.accumulators[view.accumulator].value;
            whole = with_word(whole, view.shift, word) << 24U >> 24U;
            break;
        }
        case Kind::DoStart:
            core_.do_loop.start = with_word(core_.do_loop.start, view.shift, word) & kProgramAddress;
            break;
        case Kind::DoEnd:
            core_.do_loop.end = with_word(core_.do_loop.end, view.shift, word) & kProgramAddress;
            break;
        case Kind::Plain:
            *view.plain = word;
            break;
        default:
            break;
    }
}

// Only some cores let the firmware set an accumulator's flags; the others let it clear those of saturation.
void CoreRegisters::write_status(std::uint16_t value, std::uint16_t changed) {
    core_.flags.set_bits(value);
    const bool may_set = device_.core.has_settable_overflow;
    for (const unsigned which : {0U, 1U}) {
        Accumulator& accumulator = core_.accumulators[which];
        accumulator.saturated = (accumulator.saturated || may_set) && (value & kSaturatedA >> which) != 0 &&
                                (changed & ~value & kEitherSaturated) == 0;
        accumulator.overflowed = may_set ? (value & kOverflowedA >> which) != 0 : accumulator.overflowed;
    }
}

void CoreRegisters::write_control(std::uint16_t value) {
    const unsigned not_kept = corcon::kTrapLevel | corcon::kDoLevel | corcon::kEndsDo |
                              (device_.core.has_frame_flag ? corcon::kWindow : 0) |
                              (device_.core.has_extended_instructions ? 0 : corcon::kMixedSigns);
    core_.control = value & ~not_kept;
    core_.do_loop.ends_early |= (value & corcon::kEndsDo) != 0;
}

}  // namespace boardless::binary
