#include "sim/engine/source/compiler/lower/shared_accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/cycles.hpp"
#include "sim/engine/source/compiler/link/source_places.hpp"
#include "sim/engine/source/compiler/lower/prepare.hpp"

namespace boardless::compiler {
namespace {

struct FixedAccess {
    const llvm::Instruction* instruction;
    SharedAccess info;
    bool is_in_handler;
};

/// Whether `found` holds for an instruction that takes the value, directly or through a few computations.
bool flows_to(const llvm::Value& value, llvm::function_ref<bool(const llvm::Instruction&)> found, int steps = 6) {
    return llvm::any_of(value.users(), [&](const llvm::User* user) {
        const auto& next = *llvm::cast<llvm::Instruction>(user);
        const bool computes = next.isBinaryOp() || next.isCast() || llvm::isa<llvm::PHINode, llvm::SelectInst>(next);
        return found(next) || (computes && steps > 0 && flows_to(next, found, steps - 1));
    });
}

/// Reading a value until it comes out the same twice is a guard too.
bool is_read_twice(const llvm::LoadInst& load) {
    const auto is_other_read = [&](const llvm::Value* value) {
        const auto* other = llvm::dyn_cast<llvm::LoadInst>(value);
        return other != nullptr && other != &load && other->getPointerOperand() == load.getPointerOperand();
    };
    return flows_to(
        load,
        [&](const llvm::Instruction& next) {
            const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&next);
            return test != nullptr && test->isEquality() &&
                   llvm::all_of(test->operand_values(), [&](const llvm::Value* side) {
                       const auto* merge = llvm::dyn_cast<llvm::PHINode>(side);
                       return side == &load || is_other_read(side) ||
                              (merge != nullptr && llvm::any_of(merge->incoming_values(), [&](const llvm::Value* each) {
                                   return each == &load || is_other_read(each);
                               }));
                   });
        },
        1);
}

bool is_torn_read(const llvm::LoadInst& load) {
    const auto keeps_one_word = [](const llvm::User* user) {
        return llvm::isa<llvm::TruncInst>(user) && user->getType()->getIntegerBitWidth() <= 16;
    };
    return !llvm::all_of(load.users(), keeps_one_word) && !is_read_twice(load);
}

/// The charge step gives no cycle to a load that is part of one instruction with its store, as in `inc _count`.
bool is_update(const llvm::LoadInst& load) {
    return cycles_of(load) != 0 && flows_to(load, [&](const llvm::Instruction& next) {
               const auto* store = llvm::dyn_cast<llvm::StoreInst>(&next);
               return store != nullptr && store->getPointerOperand() == load.getPointerOperand() &&
                      cycles_of(*store) != 0 && bit_mask_of(*store) == 0;
           });
}

/// Nothing unless it lies at a fixed place in a variable, or in a register other than the CPU's own.
std::optional<SharedAccess> describe(LinkedProgram& program, bool is_write, llvm::Value* pointer, std::uint64_t bytes) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(pointer));
    if (variable == nullptr || variable->isConstant() || !llvm::isa<llvm::Constant>(pointer)) {
        return std::nullopt;
    }
    const auto* address =
        llvm::dyn_cast<llvm::ConstantInt>(program.layout.resolve(llvm::cast<llvm::Constant>(pointer)));
    if (address == nullptr || address->getZExtValue() < kCoreRegistersEnd) {
        return std::nullopt;
    }
    return SharedAccess{.name = "'" + source_name_of(*variable) + "'",
                        .address = static_cast<std::uint32_t>(address->getZExtValue()),
                        .bytes = static_cast<std::uint32_t>(bytes),
                        .is_write = is_write,
                        .is_torn = bytes > 2};
}

void add_accesses(LinkedProgram& program, llvm::Instruction& instruction, bool is_in_handler,
                  std::vector<FixedAccess>& accesses) {
    const auto add = [&](bool is_write, llvm::Value* pointer, std::uint64_t bytes) -> SharedAccess* {
        const std::optional<SharedAccess> info = describe(program, is_write, pointer, bytes);
        return info ? &accesses.emplace_back(FixedAccess{&instruction, *info, is_in_handler}).info : nullptr;
    };
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        if (SharedAccess* info =
                add(false, load->getPointerOperand(), program.sizes.getTypeStoreSize(load->getType()))) {
            info->is_torn = info->is_torn && is_torn_read(*load);
            info->is_update = is_update(*load);
        }
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        add(true, store->getPointerOperand(), program.sizes.getTypeStoreSize(store->getValueOperand()->getType()));
    } else if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
        if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength())) {
            add(true, copy->getRawDest(), length->getZExtValue());
            add(false, copy->getRawSource(), length->getZExtValue());
        }
    }
}

}  // namespace

void find_shared_accesses(LinkedProgram& program) {
    llvm::SetVector<const llvm::Function*> in_handlers;
    for (const EntryPoint& entry : llvm::drop_begin(program.entries)) {
        in_handlers.set_union(program.effects.reached_from(*entry.function));
    }
    std::vector<FixedAccess> accesses;
    for (llvm::Function& function : program.source) {
        if (!in_handlers.empty() && !function.hasFnAttribute(kLibraryAttribute)) {
            for (llvm::Instruction& instruction : llvm::instructions(function)) {
                add_accesses(program, instruction, in_handlers.contains(&function), accesses);
            }
        }
    }
    const auto of_handlers = llvm::to_vector(llvm::make_pointer_range(
        llvm::make_filter_range(accesses, [](const FixedAccess& each) { return each.is_in_handler; })));
    llvm::SetVector<const FixedAccess*> shared;
    for (const FixedAccess& access : accesses) {
        for (std::size_t i = 0; (access.info.is_torn || access.info.is_update) && i < of_handlers.size(); ++i) {
            if (access.info.is_spoilt_by(of_handlers[i]->info)) {
                shared.insert(&access);
                shared.insert(of_handlers[i]);
            }
        }
    }
    for (const FixedAccess* access : shared) {
        program.shared_accesses.emplace(access->instruction, CheckInfo{.access = access->info});
    }
}

}  // namespace boardless::compiler
