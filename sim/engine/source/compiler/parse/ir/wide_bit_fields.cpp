#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <map>
#include <set>
#include "sim/engine/source/compiler/parse/ir/dialect.hpp"
#include "sim/engine/source/compiler/parse/source/c_tokens.hpp"
#include "sim/support/files.hpp"

namespace boardless::compiler {
namespace {

constexpr unsigned kIntBits = 16;

/// By name. A name with two widths is left out.
std::map<std::string, unsigned> wide_fields_of(llvm::Module& unit) {
    llvm::DebugInfoFinder finder;
    finder.processModule(unit);
    std::map<std::string, unsigned> widths;
    for (const llvm::DIType* type : finder.types()) {
        if (type->isBitField() && type->getSizeInBits() > kIntBits && type->getSizeInBits() % 32 != 0) {
            unsigned& width = widths.try_emplace(type->getName().str(), type->getSizeInBits()).first->second;
            width = width == type->getSizeInBits() ? width : 0;
        }
    }
    std::erase_if(widths, [](const auto& entry) { return entry.second == 0; });
    return widths;
}

/// A cast to the field's own type leaves no trace in the IR, so the source has to be asked.
class SourceLines {
public:
    llvm::StringRef line_of(const llvm::Instruction& instruction) {
        const SourcePlace place = place_of(instruction);
        const auto [entry, is_new] = texts_.try_emplace(place.file);
        if (std::error_code ignored; is_new && std::filesystem::is_regular_file(place.file, ignored)) {
            entry->second.text = normalise_source(read_file(place.file));
            llvm::StringRef(entry->second.text).split(entry->second.lines, '\n');
        }
        const auto& lines = entry->second.lines;
        return place.line > 0 && place.line <= std::ssize(lines) ? lines[place.line - 1] : "";
    }

private:
    struct Text {
        std::string text;
        llvm::SmallVector<llvm::StringRef> lines;
    };
    std::map<std::filesystem::path, Text> texts_;
};

/// The last step of taking an unsigned field out of its word; all of them have the load's place. Null if it is signed.
llvm::Instruction* field_value(llvm::LoadInst& load) {
    llvm::Instruction* value = &load;
    while (value->hasOneUse() && value->user_back()->getDebugLoc() == load.getDebugLoc() &&
           (value->user_back()->isCast() || value->user_back()->isBinaryOp())) {
        value = value->user_back();
        if (value->getOpcode() == llvm::Instruction::AShr) {
            return nullptr;
        }
    }
    return value;
}

void narrow_uses(llvm::Instruction& value, unsigned width, SourceLines& source, std::set<llvm::Value*>& narrow) {
    static const llvm::Regex kWidens(
        R"(\( *(unsigned |signed )? *(long|u?int(32|64)_t|[A-Z][A-Z0-9_]*)[a-z ]*\)|[0-9A-Fa-f][uU]?[lL]+([^A-Za-z_]|$))");
    static const llvm::Regex kHasMacro("(^|[^A-Za-z0-9_])[A-Z][A-Z0-9_]+");
    narrow.insert(&value);
    for (llvm::User* user : llvm::to_vector(value.users())) {
        auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(user);
        if (operation == nullptr || narrow.contains(operation) || !operation->getDebugLoc() ||
            operation->getType()->getIntegerBitWidth() <= width || kWidens.match(source.line_of(*operation))) {
            continue;
        }
        llvm::Value* other = operation->getOperand(operation->getOperand(0) == &value ? 1 : 0);
        const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(other);
        const auto* widened = llvm::dyn_cast<llvm::CastInst>(other);
        const bool is_int =
            constant != nullptr
                ? constant->getValue().isSignedIntN(kIntBits) && !kHasMacro.match(source.line_of(*operation))
                : widened != nullptr && widened->getSrcTy()->getScalarSizeInBits() <= kIntBits;
        if (operation->isShift() ? operation->getOperand(0) == &value : is_int || narrow.contains(other)) {
            llvm::Constant* mask =
                llvm::ConstantInt::get(operation->getType(), llvm::maskTrailingOnes<std::uint64_t>(width));
            auto* cut = llvm::BinaryOperator::CreateAnd(mask, mask, "", operation->getNextNode());
            cut->setDebugLoc(operation->getDebugLoc());
            operation->replaceAllUsesWith(cut);
            cut->setOperand(0, operation);
            narrow.insert(operation);
            narrow_uses(*cut, width, source, narrow);
        }
    }
}

}  // namespace

void narrow_bit_field_arithmetic(llvm::Module& unit) {
    const std::map<std::string, unsigned> widths = wide_fields_of(unit);
    if (widths.empty()) {
        return;
    }
    SourceLines source;
    std::map<unsigned, std::set<llvm::Value*>> narrow;
    for (llvm::Function& function : unit) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
            if (load == nullptr || !load->getType()->isIntegerTy() || !load->getDebugLoc()) {
                continue;
            }
            const llvm::StringRef line = source.line_of(*load);
            const std::size_t column = load->getDebugLoc().getCol() - 1;
            const llvm::StringRef before = line.take_front(column).rtrim();
            const auto field =
                widths.find(line.substr(column).take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).str());
            llvm::Instruction* value = field != widths.end() && (before.ends_with(".") || before.ends_with("->"))
                                           ? field_value(*load)
                                           : nullptr;
            if (value != nullptr && value != load) {
                narrow_uses(*value, field->second, source, narrow[field->second]);
            }
        }
    }
}

}  // namespace boardless::compiler
