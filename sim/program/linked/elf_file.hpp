#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct Elf;

namespace boardless {

/// An executable of XC16, opened with libelf. Sizes here are spans of addresses, which are half those in the file.
class ElfFile {
public:
    struct Section {
        enum class Kind { Code, Constants, Eeprom, Variables, Other };
        std::string name;
        Kind kind = Kind::Other;
        std::uint32_t address = 0;
        std::uint32_t size = 0;
        std::uint32_t flash_address = 0;
        std::string_view bytes;  ///< What goes into program memory, four bytes a word.

        bool holds(std::uint32_t at) const { return at >= address && at - address < size; }
    };

    struct Symbol {
        std::string_view name;
        std::uint32_t value = 0;
        std::uint32_t size = 0;
        const Section* section = nullptr;  ///< Null for an absolute one.
        bool is_function = false;
        bool is_local = false;
    };

    /// Throws InputError.
    ElfFile(std::string bytes, const std::filesystem::path& path);
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;

    /// The file with the phantom bytes taken out of its DWARF, so that libdw can read it.
    Elf* handle() const { return elf_.get(); }
    const std::vector<Section>& sections() const { return sections_; }
    const std::vector<Symbol>& symbols() const { return symbols_; }
    /// Such as "33FJ256GP710"; empty if it names none.
    std::string device() const;

private:
    [[noreturn]] void fail(const std::string& message) const;
    void check_header() const;
    void read_sections();
    void read_symbols();

    std::filesystem::path path_;
    std::string bytes_;
    std::unique_ptr<Elf, int (*)(Elf*)> elf_;
    std::vector<Section> sections_;
    std::vector<Symbol> symbols_;
};

}  // namespace boardless
