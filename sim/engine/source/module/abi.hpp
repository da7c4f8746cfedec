#pragma once

// How a compiled module and the CPU call each other.
//
// Compiled code keeps the cycle clock in a host register: every function takes it and returns it, and so does every
// call to the CPU. A function's frame starts with its return address, which its caller puts there and looks at again.

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/engine/call_log.hpp"
#include "sim/engine/source/module/shadow.hpp"

namespace boardless::abi {

/// Where the firmware is: a site in the high half, then the top and the base of the running function's stack frame.
using Context = std::uint64_t;
inline constexpr int kSiteShift = 32;
inline constexpr int kTopShift = 16;
inline constexpr Context kNowhere = ~Context{0};

constexpr Context make_context(std::uint32_t site, std::uint16_t top, std::uint16_t base) {
    return Context{site} << kSiteShift | Context{top} << kTopShift | base;
}
constexpr std::uint32_t site_of(Context context) {
    return static_cast<std::uint32_t>(context >> kSiteShift);
}
constexpr std::uint16_t top_of(Context context) {
    return static_cast<std::uint16_t>(context >> kTopShift);
}
constexpr std::uint16_t base_of(Context context) {
    return static_cast<std::uint16_t>(context);
}

/// What compiled code asks of the CPU, with the meaning of up to three operands.
enum class Request : std::uint8_t {
    Checkpoint,     ///< The clock has reached the deadline.
    GrowStack,      ///< top: it has passed `stack_mark`.
    ReadRegister,   ///< even address, mask
    WriteRegister,  ///< even address, mask, value
    Load,           ///< Pointer, access shape
    Store,          ///< Pointer with contents, access shape, value
    Copy,           ///< Pointer to, Pointer from, bytes
    Fill,           ///< Pointer, byte, bytes
    Paint,          ///< address, bytes, ShadowCell: a local begins or ends.
    UseUnset,       ///< Pointer, access shape: what an earlier load found unset is used now.
    UseUnsetLocal,  ///< whether it is a function's result. The site has the name of the local or the function.
    CheckIndex,     ///< index (signed), count
    DivideByZero,
    CallNowhere,  ///< address
    Unreachable,
    /// loop, the clock at the start of the pass, and the cycles of every pass if all it does is read one word or byte:
    /// a polling loop went round and changed nothing. The high half of `loop` says how far its counter may rise
    /// unnoticed.
    PassedIdly,
    Service,  ///< index into Manifest::services; the arguments are in the State.
    Entered,  ///< function
    Left,     ///< function
    CallLogFull,
    Check,    ///< index into Manifest::checks, and the address of an access that moves
    Reached,  ///< stop point
    Smashed,  ///< frame: a call has found another return address there.
    /// address, frame, return address: a call by the chip's convention, with the arguments in their places.
    Call,
    /// start, the function's own return address: gives the exit that inline assembly came to, or 0 if the function has
    /// returned by an instruction. W15 is then the top.
    RunAssembly,
    Return,       ///< frame, own return address, whether by RETFIE: the function's frame is not where it was.
    SetJump,      ///< buffer, return address, the host's jmp_buf
    LongJump,     ///< buffer, value
    Land,         ///< The host's setjmp has returned again. Gives the value; W15 is then the top.
    ForgetJumps,  ///< A function that calls setjmp returns.
    Count
};

/// The shape of a Load or Store: its bytes, whether it needs an even address, and the one bit that matters, if any.
inline constexpr std::uint64_t kShapeBytes = 0xFF;
inline constexpr std::uint64_t kShapeAligned = 0x100;
inline constexpr std::uint64_t kShapeUsed = 0x200;    ///< The firmware acts on the value, and does not just copy it.
inline constexpr std::uint64_t kShapeMember = 0x400;  ///< It names a member of a struct.
inline constexpr int kShapeBitShift = 16;

struct Reply {
    std::uint64_t value;
    Cycle clock;
};

using Handler = Reply (*)(void* cpu, Context context, Cycle clock, std::uint64_t a, std::uint64_t b, std::uint64_t c);
using Entry = Cycle (*)(Cycle clock, std::uint32_t stack);

inline constexpr std::size_t kMostServiceArguments = 6;
inline constexpr std::size_t kMostChecks = 4096;

/// A word of RAM that a data breakpoint concerns, and what it last held.
struct WatchedWord {
    std::uint16_t address;
    std::uint16_t value;
};
inline constexpr std::uint32_t kNonePassed = UINT32_MAX;

struct State {
    Cycle deadline;
    Cycle trace_from;
    std::uint64_t stack_mark;
    /// With Manifest::turns_window, compiled code reads by itself only below this: the end of data space while the
    /// window shows the constants, and otherwise its start.
    std::uint64_t plain_end;
    void* cpu;
    std::array<Handler, static_cast<std::size_t>(Request::Count)> handlers;
    std::array<std::uint64_t, kMostServiceArguments> arguments;
    /// Compiled code passes a traced stop point by itself if the first `watched_count` of these, one at least, are as
    /// they were. It only notes which one it was.
    std::array<WatchedWord, 8> watched_words;
    std::uint32_t watched_count;
    std::uint32_t last_passed;
    CallLog call_log;
    std::array<std::uint8_t, kMostChecks> armed;  ///< Whether compiled code asks for each check.
};

/// With Probes::Steps, each call keeps its locals in a block of these. The first only holds the block's index into
/// Manifest::cell_blocks.
struct LocalCell {
    enum class Holds : std::uint64_t { Nothing, Value, Address };
    std::uint64_t value;
    Holds holds;
};

inline constexpr std::size_t kDataSpaceBytes = 0x10000;
/// A wide read may start at the last address.
inline constexpr std::size_t kMemoryBytes = kDataSpaceBytes + 16;
/// The CPU keeps the rest of its core after data space.
inline constexpr std::size_t kCoreBytes = 0x21000;
inline constexpr std::size_t kCallerSlots = kDataSpaceBytes / 2;

// The module's symbols.
inline constexpr const char* kStateSymbol = "boardless_state";        ///< State
inline constexpr const char* kMemorySymbol = "boardless_memory";      ///< kCoreBytes bytes
inline constexpr const char* kCallersSymbol = "boardless_callers";    ///< The caller's Context, by frame base / 2
inline constexpr const char* kEntriesSymbol = "boardless_entries";    ///< An Entry for each CompiledFunction::entry
inline constexpr const char* kWatchedSymbol = "boardless_watched";    ///< A byte for each function
inline constexpr const char* kCountersSymbol = "boardless_counters";  ///< 64 bits for each profile counter
inline constexpr const char* kStopPointsSymbol =
    "boardless_stop_points";  ///< A byte for each stop point: whether it is armed
inline constexpr const char* kCellsSymbol =
    "boardless_cells";  ///< The address of a call's LocalCells, by frame base / 2

}  // namespace boardless::abi
