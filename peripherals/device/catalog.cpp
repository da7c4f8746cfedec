// The chips that have tables: one for each name in a folder's chip.tsv, and those that have been imported.
#include <algorithm>
#include <cctype>
#include <deque>
#include <iterator>
#include <mutex>

#include "peripherals/device/device_tables.hpp"

namespace boardless {
namespace {

using namespace std::string_view_literals;

constexpr DeviceTableViews kCatalog[]{
#include "catalog.inc"
};

/// Chips that have been read, the latest first. A compile may look one up from another thread.
struct LoadedDevices {
    std::mutex lock;
    std::deque<Device> devices;
};

LoadedDevices& loaded_devices() {
    static LoadedDevices loaded;
    return loaded;
}

}  // namespace

std::string part_number(std::string_view name) {
    std::string number(name);
    std::ranges::transform(number, number.begin(), [](unsigned char letter) { return std::toupper(letter); });
    for (const std::string_view prefix : {"DSPIC", "PIC", "P"}) {
        if (number.starts_with(prefix)) {
            return number.substr(prefix.size());
        }
    }
    return number;
}

const Device* find_device(std::string_view name) {
    auto& [lock, devices] = loaded_devices();
    const std::scoped_lock locked(lock);
    const std::string wanted = part_number(name);
    for (const Device& device : devices) {
        if (part_number(device.name) == wanted) {
            return &device;
        }
    }
    for (const DeviceTableViews& tables : kCatalog) {
        for (const std::string& its_name : names_in(tables.front())) {
            if (part_number(its_name) == wanted) {
                return &devices.emplace_front(read_device(its_name, tables));
            }
        }
    }
    return nullptr;
}

const Device& add_device(const DeviceTables& tables) {
    DeviceTableViews views;
    std::ranges::copy(tables, views.begin());
    Device device = read_device(names_in(tables.front()).front(), views);
    device.is_imported = true;
    auto& [lock, devices] = loaded_devices();
    const std::scoped_lock locked(lock);
    return devices.emplace_front(std::move(device));
}

std::vector<std::string> device_names() {
    std::vector<std::string> names;
    for (const DeviceTableViews& tables : kCatalog) {
        std::ranges::move(names_in(tables.front()), std::back_inserter(names));
    }
    return names;
}

}  // namespace boardless
