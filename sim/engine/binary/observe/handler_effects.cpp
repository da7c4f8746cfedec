#include "sim/engine/binary/observe/handler_effects.hpp"

#include <map>

#include "sim/engine/binary/vector_table.hpp"

namespace boardless::binary {
namespace {

constexpr std::size_t kMostInstructions = 4000;

void add_register(std::uint16_t address, const Device& device, HandlerWrites& writes) {
    if (const RegisterInfo* info = address < device.memory.ram_start ? device.register_at(address & ~1U) : nullptr) {
        writes.registers.push_back(info->address);
        writes.configures |= configures(info->role);
    }
}

void may_do_anything(HandlerWrites& writes) {
    writes.configures = writes.any_variable = true;
}

void add_effects(const isa::Instruction& instruction, const Device& device, HandlerEffects& effects) {
    using Mode = isa::Operand::Mode;
    const isa::Operand& source = instruction.source;
    const isa::Operand& written = instruction.destination.mode == Mode::AtSource ? source : instruction.destination;
    const bool is_move = instruction.operation == isa::Operation::Move;
    const bool jumps = instruction.operation == isa::Operation::Jump || instruction.operation == isa::Operation::Call;
    const bool switches_tasks = is_move && written.is_register(isa::kStackPointer);
    if (switches_tasks || (jumps && !instruction.has_target())) {
        may_do_anything(effects.writes);
    }
    effects.writes.any_variable |= written.is_indirect() && written.w < isa::kFramePointer;
    if (written.mode == Mode::File) {
        effects.words_written.insert(written.value & ~1U);
        add_register(written.value, device, effects.writes);
    }
    if (is_move && source.mode == Mode::Literal) {  // It may become a pointer.
        add_register(source.value, device, effects.writes);
    }
}

void follow_code(const CodeCache& code, const Device& device, HandlerEffects& effects) {
    std::set<std::uint32_t> seen;
    for (std::vector<std::uint32_t> waiting{effects.address}; !waiting.empty();) {
        const std::uint32_t address = waiting.back();
        waiting.pop_back();
        if (!code.is_sound(address) || seen.size() == kMostInstructions) {
            may_do_anything(effects.writes);
            continue;
        }
        if (!seen.insert(address).second) {
            continue;
        }
        const isa::Instruction instruction = code.decode(address);
        const std::uint32_t next = address + 2 * instruction.words;
        effects.instructions.push_back(address);
        add_effects(instruction, device, effects);
        if (instruction.has_target()) {
            waiting.push_back(instruction.target);
        } else if (isa::is_test(instruction.operation)) {
            waiting.push_back(next + 2 * code.decode(next).words);
        } else if (instruction.operation == isa::Operation::Jump && instruction.has(isa::kRelative)) {
            // The table of a `switch` follows.
            for (std::uint32_t entry = next; code.decode(entry).operation == isa::Operation::Jump; entry += 2) {
                waiting.push_back(entry);
            }
        }
        if (instruction.may_go_on()) {
            waiting.push_back(next);
        }
    }
}

}  // namespace

std::vector<HandlerEffects> find_handler_effects(const CodeCache& code, const Device& device) {
    std::map<std::uint32_t, std::vector<int>> irqs;
    for (const VectorInfo& vector : device.vectors) {
        for (const bool is_alternate : {false, true}) {
            const std::uint32_t address = code.fetch(vector_address(device, vector.irq, is_alternate)).word & ~1U;
            if (vector.irq >= 0 && code.is_sound(address)) {
                irqs[address].push_back(vector.irq);
            }
        }
    }
    std::vector<HandlerEffects> handlers;
    for (const auto& [address, its_irqs] : irqs) {
        follow_code(code, device, handlers.emplace_back(HandlerEffects{address, its_irqs}));
    }
    return handlers;
}

}  // namespace boardless::binary
