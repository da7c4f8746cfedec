#include "sim/engine/source/compiler/link/layout.hpp"

#include <fmt/core.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <optional>

#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/cycles.hpp"
#include "sim/engine/source/compiler/link/source_places.hpp"
#include "sim/engine/source/module/abi.hpp"

namespace boardless::compiler {
namespace {

/// Code starts after the vector tables, and so no function or program object has the null address.
constexpr std::uint32_t kFirstProgramAddress = 0x200;
/// XC16's linker sets SPLIM this far below the end of the stack's room.
constexpr std::uint32_t kStackGuard = 16;
constexpr std::uint32_t kSmallestStack = 16 + kStackGuard;

/// The parts of an address range that are still free.
class Space {
public:
    Space(std::uint32_t start, std::uint32_t end) : free_{{start, end}} {}

    /// Allocates at the first free address from `lowest` on.
    std::optional<std::uint32_t> take(std::uint64_t size, llvm::Align alignment, std::uint32_t lowest = 0) {
        for (const auto [start, end] : free_) {
            const std::uint64_t address = llvm::alignTo(std::max(start, lowest), alignment);
            if (address + size <= end) {
                free_[start] = address;
                free_[address + size] = end;
                return address;
            }
        }
        return std::nullopt;
    }

    std::pair<std::uint32_t, std::uint32_t> largest() const {
        return *std::ranges::max_element(free_, {}, [](const auto& gap) { return gap.second - gap.first; });
    }

private:
    std::map<std::uint32_t, std::uint32_t> free_;
};

std::optional<std::uint32_t> fixed_address_of(const llvm::GlobalVariable& variable) {
    llvm::StringRef section = variable.getSection();
    std::uint32_t address = 0;
    return section.consume_front(kFixedSectionPrefix) && !section.getAsInteger(10, address) ? std::optional(address)
                                                                                            : std::nullopt;
}

std::uint64_t size_of(const llvm::GlobalVariable& variable) {
    return variable.getParent()->getDataLayout().getTypeAllocSize(variable.getValueType());
}

bool is_in_ram(const llvm::GlobalVariable& variable) {
    return !variable.isConstant() && variable.getSection() != kProgramSection &&
           variable.getSection() != kEepromSection;
}

std::uint32_t eeprom_bytes(const MemoryMap& map) {
    const ProgramRegion* eeprom = map.find_region(ProgramRegion::Kind::Eeprom);
    return eeprom != nullptr ? eeprom->end - eeprom->start : 0;
}

/// Where constants must end in the PSV window: at the end of flash, or where the data EEPROM is mapped.
std::uint32_t constants_end(const MemoryMap& map) {
    return std::min<std::uint32_t>(abi::kDataSpaceBytes - eeprom_bytes(map), map.constants_start + map.flash().end);
}

struct Occupant {
    const llvm::GlobalObject* object;
    std::uint64_t bytes;
};

InputError too_large(const std::string& shortage, std::vector<Occupant> occupants) {
    constexpr std::size_t kMostNamed = 3;
    std::ranges::sort(occupants, std::greater(),
                      [](const Occupant& each) { return std::pair(each.bytes, each.object->getName()); });
    occupants.resize(std::min(occupants.size(), kMostNamed));
    std::string names;
    for (const auto& [object, bytes] : occupants) {
        const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
        names += fmt::format("{}'{}' ({} bytes)", names.empty() ? "" : ", ",
                             variable != nullptr ? source_name_of(*variable) : object->getName().str(), bytes);
    }
    return error_at(*occupants.at(0).object, shortage + "; make some smaller, such as " + names);
}

InputError no_room(const std::vector<llvm::GlobalVariable*>& variables, bool in_ram, const MemoryMap& map) {
    std::vector<Occupant> occupants;
    std::uint64_t total = 0;
    for (const llvm::GlobalVariable* variable : variables) {
        if (is_in_ram(*variable) == in_ram) {
            total += size_of(*variable);
            occupants.push_back({variable, size_of(*variable)});
        }
    }
    const std::string shortage =
        in_ram ? fmt::format("variables take {} bytes, and with the stack they do not fit the {} bytes of RAM", total,
                             map.ram_end - map.ram_start)
               : fmt::format("constants take {} bytes, and do not fit the {} bytes of the window onto flash", total,
                             constants_end(map) - map.constants_start);
    const bool has_more_ram = in_ram && map.extended_ram_end != 0;
    return too_large(shortage + (has_more_ram ? " below 0x8000, and only a binary reaches the rest" : ""), occupants);
}

/// Code is counted at one word for each step that takes time, which is the least that it can need.
void check_flash(const llvm::Module& module, const Device& device) {
    constexpr std::uint64_t kWordBytes = 3;
    std::vector<Occupant> occupants;
    for (const llvm::Function& function : module) {
        const auto words = llvm::count_if(llvm::instructions(function),
                                          [](const llvm::Instruction& step) { return cycles_of(step) != 0; });
        occupants.push_back({&function, kWordBytes * words});
    }
    for (const llvm::GlobalVariable& variable : module.globals()) {
        // A word of flash holds two bytes of a constant, or three of a variable's first value.
        if (!variable.isDeclaration() && variable.getSection() != kEepromSection &&
            (!is_in_ram(variable) || !variable.getInitializer()->isNullValue())) {
            occupants.push_back(
                {&variable, is_in_ram(variable) ? size_of(variable) : size_of(variable) * kWordBytes / 2});
        }
    }
    std::uint64_t total = 0;
    for (const Occupant& occupant : occupants) {
        total += occupant.bytes;
    }
    if (const std::uint64_t room = (device.memory.flash().end - kFirstProgramAddress / 2) / 2 * kWordBytes;
        total > room) {
        throw too_large(
            fmt::format("code and constants take at least {} bytes, and do not fit the {} bytes of the {}'s flash",
                        total, room, device.name),
            occupants);
    }
}

std::uint16_t register_address(const llvm::GlobalVariable& variable, const Device& device) {
    llvm::StringRef name = variable.getName();
    name.consume_back("bits");
    const RegisterInfo* info = device.find_register(name);
    if (info == nullptr) {
        throw error_at(variable, fmt::format("{} has no register '{}'", device.name, name.str()));
    }
    return info->address;
}

}  // namespace

llvm::Type* without_pointers(llvm::Type* type) {
    if (type->isPointerTy()) {
        return llvm::Type::getInt16Ty(type->getContext());
    }
    if (type->isArrayTy()) {
        return llvm::ArrayType::get(without_pointers(type->getArrayElementType()), type->getArrayNumElements());
    }
    if (type->isStructTy()) {
        return llvm::StructType::get(type->getContext(),
                                     llvm::to_vector(llvm::map_range(type->subtypes(), without_pointers)));
    }
    return type;
}

Layout::Layout(llvm::Module& module, const Device& device, Manifest& manifest)
    : device_(device), sizes_(module.getDataLayout()) {
    std::uint32_t next_function = kFirstProgramAddress;
    for (const llvm::Function& function : module) {
        addresses_[&function] = function.hasExternalWeakLinkage() ? 0 : std::exchange(next_function, next_function + 2);
    }
    place_variables(module, manifest);
    check_flash(module, device);

    for (llvm::GlobalVariable& variable : module.globals()) {
        if (variable.isDeclaration() || variable.hasAttribute(kPersistentAttribute)) {
            continue;
        }
        const std::uint16_t address = address_of(variable);
        if (variable.getSection() == kProgramSection) {
            manifest.program_data.resize(std::max(manifest.program_data.size(), address + size_of(variable)));
            write(variable.getInitializer(), manifest.program_data.data() + address);
        } else if (is_in_memory(variable)) {
            manifest.segments.push_back({address, std::vector<std::uint8_t>(size_of(variable))});
            write(variable.getInitializer(), manifest.segments.back().bytes.data());
        }
    }
}

void Layout::place_variables(llvm::Module& module, Manifest& manifest) {
    const MemoryMap& map = device_.memory;
    std::vector<llvm::GlobalVariable*> variables;
    for (llvm::GlobalVariable& variable : module.globals()) {
        if (!variable.isDeclaration()) {
            variables.push_back(&variable);
        } else {
            addresses_[&variable] = variable.getSection() == kRegisterSection ? register_address(variable, device_) : 0;
        }
    }
    // The variables whose address is most constrained are placed first.
    const auto freedom = [](const llvm::GlobalVariable* variable) {
        return fixed_address_of(*variable) ? 0 : variable->hasSection() ? 1 : 2;
    };
    std::multimap<int, const llvm::GlobalVariable*> in_order;
    for (const llvm::GlobalVariable* variable : variables) {
        in_order.emplace(freedom(variable), variable);
    }

    Space ram(map.ram_start, map.ram_end);
    Space constants(map.constants_start, constants_end(map));
    Space eeprom(abi::kDataSpaceBytes - eeprom_bytes(map), abi::kDataSpaceBytes);
    Space program(kFirstProgramAddress, abi::kDataSpaceBytes);
    for (const llvm::GlobalVariable* variable : llvm::make_second_range(in_order)) {
        const std::uint64_t size = size_of(*variable);
        const llvm::StringRef section = variable->getSection();
        const llvm::Align alignment = std::max(variable->getAlign().valueOrOne(), llvm::Align(size > 1 ? 2 : 1));
        const bool in_ram = is_in_ram(*variable);
        std::optional<std::uint32_t> address;
        if (const std::optional<std::uint32_t> fixed = fixed_address_of(*variable); fixed && in_ram) {
            address = *fixed + size <= map.ram_start ? fixed : ram.take(size, llvm::Align(), *fixed);
            if (address != fixed) {
                throw error_at(*variable, fmt::format("'{}' does not fit into RAM at 0x{:04X}; choose another address",
                                                      source_name_of(*variable), *fixed));
            }
        } else if (in_ram) {
            const std::uint32_t lowest = section == kDmaSection       ? map.dma_start
                                         : section == kYMemorySection ? map.y_start
                                                                      : 0;
            address = ram.take(size, alignment, lowest);
        } else if (section == kEepromSection) {
            address = eeprom.take(size, alignment);
            if (!address) {
                throw error_at(*variable,
                               fmt::format("'{}' does not fit: the {} has {} bytes of data EEPROM; keep less there",
                                           source_name_of(*variable), device_.name, eeprom_bytes(map)));
            }
        } else {
            address = (section == kProgramSection ? program : constants).take(size, alignment);
        }
        if (!address) {
            throw no_room(variables, in_ram, map);
        }
        addresses_[variable] = *address;
        (in_ram ? manifest.program.static_ram_bytes : manifest.program.constant_bytes) += static_cast<int>(size);
    }

    const auto [stack_start, stack_end] = ram.largest();
    if (stack_end - stack_start < kSmallestStack) {
        throw no_room(variables, true, map);
    }
    manifest.program.stack_start = llvm::alignTo(stack_start, 2);
    manifest.program.stack_limit = llvm::alignDown(stack_end - kStackGuard, 2);
}

std::uint16_t Layout::address_of(const llvm::GlobalObject& global) const {
    return addresses_.at(&global);
}

std::uint16_t Layout::address_of(const llvm::BasicBlock& block) {
    return kFirstProgramAddress + 2 * std::distance(block.getParent()->begin(), block.getIterator());
}

bool Layout::is_in_memory(const llvm::GlobalVariable& variable) const {
    return variable.getSection() != kProgramSection && address_of(variable) >= device_.memory.ram_start;
}

llvm::Constant* Layout::resolve(llvm::Constant* constant) const {
    llvm::Type* type = without_pointers(constant->getType());
    if (llvm::isa<llvm::UndefValue>(constant) || constant->isNullValue()) {
        return llvm::Constant::getNullValue(type);
    }
    if (auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(constant)) {
        return resolve(alias->getAliasee());
    }
    if (const auto* global = llvm::dyn_cast<llvm::GlobalObject>(constant)) {
        return llvm::ConstantInt::get(type, address_of(*global));
    }
    if (const auto* label = llvm::dyn_cast<llvm::BlockAddress>(constant)) {
        return llvm::ConstantInt::get(type, address_of(*label->getBasicBlock()));
    }
    llvm::SmallVector<llvm::Constant*> parts;
    for (llvm::Value* operand : constant->operand_values()) {
        parts.push_back(resolve(llvm::cast<llvm::Constant>(operand)));
    }
    if (const auto* element = llvm::dyn_cast<llvm::GEPOperator>(constant)) {
        const llvm::SmallVector<llvm::Value*> indexes(parts.begin() + 1, parts.end());
        const std::int64_t offset = sizes_.getIndexedOffsetInType(element->getSourceElementType(), indexes);
        return llvm::ConstantExpr::getAdd(parts[0], llvm::ConstantInt::get(type, static_cast<std::uint16_t>(offset)));
    }
    if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(constant)) {
        if (!expression->isCast()) {
            return llvm::ConstantFoldBinaryOpOperands(expression->getOpcode(), parts[0], parts[1], sizes_);
        }
        return llvm::ConstantFoldIntegerCast(parts[0], type, false, sizes_);
    }
    if (llvm::isa<llvm::ConstantStruct>(constant)) {
        return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), parts);
    }
    return llvm::isa<llvm::ConstantArray>(constant) ? llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), parts)
                                                    : constant;
}

void Layout::write(llvm::Constant* constant, std::uint8_t* bytes) const {
    llvm::Type* type = constant->getType();
    if (constant->isNullValue() || llvm::isa<llvm::UndefValue>(constant)) {
        return;
    }
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
        for (unsigned i = 0; i < record->getNumElements(); ++i) {
            write(constant->getAggregateElement(i), bytes + sizes_.getStructLayout(record)->getElementOffset(i));
        }
    } else if (type->isArrayTy() || type->isVectorTy()) {
        const std::uint64_t stride = sizes_.getTypeAllocSize(type->getContainedType(0));
        for (unsigned i = 0; llvm::Constant* element = constant->getAggregateElement(i); ++i) {
            write(element, bytes + i * stride);
        }
    } else {
        const auto* real = llvm::dyn_cast<llvm::ConstantFP>(constant);
        const llvm::APInt bits =
            real != nullptr ? real->getValue().bitcastToAPInt() : resolve(constant)->getUniqueInteger();
        llvm::StoreIntToMemory(bits, bytes, sizes_.getTypeStoreSize(type));
    }
}

}  // namespace boardless::compiler
