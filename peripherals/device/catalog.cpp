// The chips that have tables. A new chip is a folder of tables and one entry here.

#include <algorithm>
#include <array>
#include <cctype>

#include "peripherals/device/device_tables.hpp"

namespace boardless {
namespace {

constexpr DeviceTables kGp710Tables{
#include "dspic33fj256gp710/registers.tsv.inc"
    ,
#include "dspic33fj256gp710/vectors.tsv.inc"
    ,
#include "dspic33fj256gp710/config.tsv.inc"
    ,
#include "dspic33fj256gp710/pins.tsv.inc"
};

constexpr MemoryMap kGp710Memory{
    .ram_start = 0x0800, .y_start = 0x4800, .dma_start = 0x7800, .ram_end = 0x8000, .constants_start = 0x8000};

struct Entry {
    std::string_view name;
    std::string_view family;
    MemoryMap memory;
    DeviceTables tables;
};

constexpr std::array kCatalog{
    Entry{kDefaultDevice, "dsPIC33F", kGp710Memory, kGp710Tables},
    Entry{"dsPIC33FJ256GP710A", "dsPIC33F", kGp710Memory, kGp710Tables},
};

bool same_letter(unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
}

}  // namespace

const Device* find_device(std::string_view name) {
    static std::map<std::string_view, Device> loaded;
    for (const Entry& entry : kCatalog) {
        if (std::ranges::equal(entry.name, name, same_letter)) {
            const auto [place, is_new] = loaded.try_emplace(entry.name);
            if (is_new) {
                place->second = {std::string(entry.name), std::string(entry.family), entry.memory};
                read_tables(entry.tables, place->second);
            }
            return &place->second;
        }
    }
    return nullptr;
}

std::vector<std::string> device_names() {
    std::vector<std::string> names;
    names.reserve(kCatalog.size());
    for (const Entry& entry : kCatalog) {
        names.emplace_back(entry.name);
    }
    return names;
}

}  // namespace boardless
