#include "sim/engine/binary/observe/race_finder.hpp"

#include <algorithm>
#include <utility>

#include "sim/engine/binary/observe/handler_effects.hpp"

namespace boardless::binary {
namespace {

/// The scalar that holds `address`, within an object of that type at `start`. Of a union's members the first counts.
SharedAccess scalar_at(const Program& program, TypeId id, std::uint32_t start, std::uint32_t address) {
    const TypeInfo& type = program.types[id];
    if (type.kind == TypeInfo::Kind::Array && program.types[type.element].bytes > 0) {
        const std::uint32_t step = program.types[type.element].bytes;
        return scalar_at(program, type.element, start + (address - start) / step * step, address);
    }
    for (const MemberInfo& member : type.members) {
        const std::uint32_t at = start + member.bit_offset / 8;
        const int bytes = program.types[member.type].bytes;
        if (member.bit_width == 0 && address >= at && address < at + bytes) {
            return scalar_at(program, member.type, at, address);
        }
    }
    const bool is_scalar = type.kind != TypeInfo::Kind::Array && type.kind != TypeInfo::Kind::Record;
    return {.address = start, .bytes = is_scalar ? static_cast<std::uint32_t>(type.bytes) : 0};
}

}  // namespace

RaceFinder::RaceFinder(const Core& core, CpuThread& thread, CodeCache& code, const Places& places)
    : core_(core),
      thread_(thread),
      code_(code),
      places_(places),
      detector_(thread, [this](std::size_t id, bool is_armed) { arm(id, is_armed); }) {
    code.preparing = [this](std::uint32_t address) { preparing(address); };
}

void RaceFinder::read_handlers() {
    has_read_handlers_ = true;
    std::vector<std::vector<FixedAccess>> runs;
    for (const HandlerEffects& handler : find_handler_effects(code_, thread_.device())) {
        for (const std::uint32_t address : handler.instructions) {
            runs.push_back(read_run(address));
        }
    }
    // Only now are all the handlers' 32-bit numbers known.
    for (const std::vector<FixedAccess>& run : runs) {
        add_candidates(run);
    }
    handler_candidates_ = candidates_.size();
    pair_from(0);
    for (const std::uint32_t address : std::exchange(run_before_, {})) {
        preparing(address);
    }
}

void RaceFinder::preparing(std::uint32_t address) {
    if (!has_read_handlers_) {
        run_before_.push_back(address);
    } else if (handler_candidates_ != 0) {
        const std::size_t first = candidates_.size();
        add_candidates(read_run(address));
        pair_from(first);
    }
}

std::vector<FixedAccess> RaceFinder::read_run(std::uint32_t address) {
    if (read_.contains(address) || !places_.is_users(address)) {
        return {};
    }
    StraightRun run = follow_straight_run(code_, thread_.device().memory, address);
    std::erase_if(run.accesses, [&](const FixedAccess& access) { return read_.contains(access.instruction); });
    read_.insert(run.instructions.begin(), run.instructions.end());
    for (const FixedAccess& access : run.accesses) {
        if (access.is_low_word) {
            low_words_.insert(access.address);
        }
    }
    return std::move(run.accesses);
}

SharedAccess RaceFinder::number_of(const FixedAccess& access) const {
    SharedAccess number;
    const std::uint16_t word = access.address & ~1U;
    if (const VariableInfo* variable = places_.variable_at(access.address)) {
        number = scalar_at(thread_.program(), variable->type, variable->address, access.address);
    }
    if (number.bytes == 0 && (low_words_.contains(word) || low_words_.contains(word - 2))) {
        number = {.address = low_words_.contains(word) ? word : word - 2U, .bytes = 4};
    }
    return number;
}

void RaceFinder::add_candidates(const std::vector<FixedAccess>& accesses) {
    std::vector<bool> is_taken(accesses.size());
    for (std::size_t index = 0; index < accesses.size(); ++index) {
        const FixedAccess& first = accesses[index];
        if (is_taken[index]) {
            continue;
        }
        SharedAccess access{
            .address = first.address, .bytes = first.bytes, .is_write = first.is_write, .is_update = first.is_update};
        const SharedAccess number = number_of(first);
        std::set<std::uint16_t> words{first.address};
        bool is_confirmed = first.is_confirmed;
        for (std::size_t next = index + 1; next < accesses.size() && first.bytes == 2; ++next) {
            const FixedAccess& other = accesses[next];
            if (other.is_write != first.is_write || other.bytes != 2 ||
                !number.overlaps({.address = other.address, .bytes = 2})) {
                continue;
            }
            if (!words.insert(other.address).second) {
                break;
            }
            is_taken[next] = true;
            is_confirmed |= other.is_confirmed;
            access.is_update |= other.is_update;
            access.address = number.address;
            access.bytes = number.bytes;
        }
        access.is_torn = words.size() > 1 && !is_confirmed;
        candidates_.push_back({first, access});
    }
}

void RaceFinder::pair_from(std::size_t first) {
    for (std::size_t id = first; id < candidates_.size(); ++id) {
        for (std::size_t rival = 0; rival < handler_candidates_; ++rival) {
            if (candidates_[id].access.is_spoilt_by(candidates_[rival].access)) {
                add_to_detector(id);
                add_to_detector(rival);
            }
        }
    }
}

void RaceFinder::add_to_detector(std::size_t id) {
    if (Candidate& candidate = candidates_[id]; !std::exchange(candidate.is_added, true)) {
        candidate.access.name = places_.name_data(candidate.access.address);
        checks_.emplace(candidate.first.instruction, id);
        detector_.add(id, candidate.access);
    }
}

void RaceFinder::arm(std::size_t id, bool is_armed) {
    candidates_[id].is_armed = is_armed;
    const std::uint32_t instruction = candidates_[id].first.instruction;
    const auto [begin, end] = checks_.equal_range(instruction);
    code_.set_checked(instruction,
                      std::any_of(begin, end, [&](const auto& check) { return candidates_[check.second].is_armed; }));
}

void RaceFinder::arrive(std::uint32_t address) {
    for (auto [check, end] = checks_.equal_range(address); check != end; ++check) {
        const Candidate& candidate = candidates_[check->second];
        const std::optional<FixedAccess::Pointer>& pointer = candidate.first.pointer;
        if (pointer && core_.w(pointer->w) != pointer->value) {
            arm(check->second, false);
        } else if (candidate.is_armed) {
            detector_.check(check->second);
        }
    }
}

void RaceFinder::flash_changed(std::uint32_t address) {
    if (read_.erase(address) != 0) {
        checks_.erase(address);
        code_.set_checked(address, false);
    }
}

}  // namespace boardless::binary
