#include "peripherals/device/device_tables.hpp"

#include <algorithm>

namespace boardless {
namespace {

using Row = std::vector<std::string>;

/// "-" is the empty list.
Row split(std::string_view text, char separator) {
    Row items;
    while (!text.empty() && text != "-") {
        const std::size_t end = std::min(text.find(separator), text.size());
        items.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return items;
}

/// The rows after the comments and the heading.
std::vector<Row> rows_of(std::string_view table) {
    std::vector<Row> rows;
    for (const std::string& line : split(table, '\n')) {
        if (!line.starts_with('#')) {
            rows.push_back(split(line, '\t'));
        }
    }
    rows.erase(rows.begin());
    return rows;
}

int number(const std::string& text) {
    return text == "-" ? 0 : std::stoi(text, nullptr, 0);
}

std::uint16_t word(const std::string& text) {
    return static_cast<std::uint16_t>(number(text));
}

/// NAME:lsb, or NAME:lsb:width.
RegisterField read_field(std::string_view text) {
    const Row items = split(text, ':');
    return {items.at(0), number(items.at(1)), items.size() > 2 ? number(items[2]) : 1};
}

RegisterInfo read_register(const Row& row) {
    RegisterInfo info{.name = row.at(0), .address = word(row.at(1))};
    if (row.at(2) != "?") {
        info.reset = word(row[2]);
    }
    for (const std::string& field : split(row.size() > 3 ? row[3] : "", ' ')) {
        info.fields.push_back(read_field(field));
    }
    return info;
}

VectorInfo read_vector(const Row& row) {
    const Row flag = split(row.at(2), '.');
    const int irq = number(row.at(0));
    return {irq, row[1], flag.at(0), read_field(flag.at(1)), irq < 0 ? read_field(row.at(4)).lsb : 0};
}

ConfigSetting read_setting(const Row& row) {
    return {.word = row.at(0),
            .address = static_cast<std::uint32_t>(number(row.at(1))),
            .field = {row.at(3), number(row.at(4)), number(row.at(5))},
            .macro = row.at(6),
            .mask = word(row.at(7)),
            .value = word(row.at(8)),
            .pragma = row.at(9)};
}

PinInfo read_pin(const Row& row) {
    const std::string& name = row.at(0);
    return {name, name.at(1), number(name.substr(2)), split(row.size() > 1 ? row[1] : "", ' ')};
}

}  // namespace

void read_tables(const DeviceTables& tables, Device& device) {
    std::ranges::transform(rows_of(tables.registers), std::back_inserter(device.registers), read_register);
    std::ranges::transform(rows_of(tables.vectors), std::back_inserter(device.vectors), read_vector);
    std::ranges::transform(rows_of(tables.config), std::back_inserter(device.config), read_setting);
    std::ranges::transform(rows_of(tables.pins), std::back_inserter(device.pins), read_pin);
}

}  // namespace boardless
