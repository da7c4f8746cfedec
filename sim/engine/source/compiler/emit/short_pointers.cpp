#include "sim/engine/source/compiler/emit/short_pointers.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/DataExtractor.h>
#include <cstring>

namespace boardless::compiler {
namespace {

/// Adds the size to the pointers' DWARF abbreviations as an implicit constant, so that no entry changes its offset.
std::string add_pointer_sizes(llvm::StringRef abbreviations) {
    const llvm::DataExtractor reader(abbreviations, true, sizeof(void*));
    std::string result;
    std::uint64_t copied = 0;
    for (std::uint64_t at = 0; reader.getULEB128(&at) != 0;) {
        const std::uint64_t tag = reader.getULEB128(&at);
        ++at;  // Skips the DW_CHILDREN byte.
        if (tag == llvm::dwarf::DW_TAG_pointer_type) {
            result += abbreviations.slice(std::exchange(copied, at), at);
            result += {llvm::dwarf::DW_AT_byte_size, llvm::dwarf::DW_FORM_implicit_const, 2};
        }
        while (reader.getULEB128(&at) != 0) {
            reader.getULEB128(&at);
        }
        ++at;
    }
    return result + abbreviations.substr(copied).str();
}

}  // namespace

std::string with_short_pointers(std::string_view object) {
    const auto file = llvm::cantFail(llvm::object::ELF64LEFile::create(object));
    std::string result(object);
    for (const auto& section : llvm::cantFail(file.sections())) {
        if (llvm::cantFail(file.getSectionName(section)) == ".debug_abbrev") {
            auto moved = section;
            moved.sh_offset = result.size();
            result += add_pointer_sizes(object.substr(section.sh_offset, section.sh_size));
            moved.sh_size = result.size() - moved.sh_offset;
            std::memcpy(result.data() + (reinterpret_cast<const char*>(&section) - object.data()), &moved,
                        sizeof moved);
        }
    }
    return result;
}

}  // namespace boardless::compiler
