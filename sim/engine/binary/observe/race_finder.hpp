#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "sim/engine/binary/observe/places.hpp"
#include "sim/engine/binary/observe/straight_run.hpp"
#include "sim/engine/race_detector.hpp"

namespace boardless::binary {

/// Finds in a linked program the accesses that the RaceDetector must check, as the compiler does in C. It reads code
/// only once an interrupt has come, and then only the handlers and what runs. A checked instruction leaves the fast
/// path for as long as the detector has it armed; no other does.
class RaceFinder {
public:
    RaceFinder(const Core& core, CpuThread& thread, CodeCache& code, const Places& places);

    void interrupt_entered() {
        if (!has_read_handlers_) [[unlikely]] {
            read_handlers();
        }
    }
    /// Before an instruction with Decoded::is_checked.
    void arrive(std::uint32_t address);
    void flash_changed(std::uint32_t address);

private:
    /// The accesses of one run to the words of one number count as one, at the first of them.
    struct Candidate {
        FixedAccess first;
        SharedAccess access;
        bool is_added = false;  ///< To the detector.
        bool is_armed = false;
    };

    void read_handlers();
    void preparing(std::uint32_t address);
    /// Those from `address` on that no earlier run has had.
    std::vector<FixedAccess> read_run(std::uint32_t address);
    void add_candidates(const std::vector<FixedAccess>& accesses);
    /// The bytes of the number that `access` moves all or part of.
    SharedAccess number_of(const FixedAccess& access) const;
    /// Gives the detector the candidates from `first` on that a handler can spoil, and those handlers' accesses.
    void pair_from(std::size_t first);
    void add_to_detector(std::size_t id);
    void arm(std::size_t id, bool is_armed);

    const Core& core_;
    CpuThread& thread_;
    CodeCache& code_;
    const Places& places_;
    RaceDetector detector_;
    bool has_read_handlers_ = false;
    std::vector<std::uint32_t> run_before_;  ///< Instructions that ran before the first interrupt.
    std::unordered_set<std::uint32_t> read_;
    std::set<std::uint16_t> low_words_;  ///< Of the 32-bit numbers that carries have shown.
    std::vector<Candidate> candidates_;  ///< The handlers' come first.
    std::size_t handler_candidates_ = 0;
    std::multimap<std::uint32_t, std::size_t> checks_;  ///< The candidates that the detector has, by instruction.
};

}  // namespace boardless::binary
