#include "peripherals/display/modules/paged_controller.hpp"

#include <utility>

namespace boardless {
namespace {

constexpr CommandSpec kPagedCommands[]{
    {0x00, 0x0F, 0, "column, low half"}, {0x10, 0x1F, 0, "column, high half"},
    {0x40, 0x7F, 0, "start line"},       {0x81, 0x81, 1, "contrast"},
    {0xA0, 0xA1, 0, "segment remap"},    {0xA4, 0xA5, 0, "all dots on"},
    {0xA6, 0xA7, 0, "inversion"},        {0xAE, 0xAE, 0, "display off"},
    {0xAF, 0xAF, 0, "display on"},       {0xB0, 0xB7, 0, "page"},
    {0xC0, 0xCF, 0, "scan direction"},   {0xE3, 0xE3, 0, "no operation"},
};

}  // namespace

PagedController::PagedController(Size glass, Size ram, Noise noise)
    : glass_(glass), ram_size_(ram), ram_(ram.width * ram.height / 8) {
    add_commands(kPagedCommands);
    std::ranges::generate(ram_, [&] { return static_cast<std::uint8_t>(noise.next()); });
    PagedController::reset();
}

void PagedController::reset() {
    scan_ = {.column = {0, ram_size_.width - 1}, .page = {0, ram_size_.height / 8 - 1}};
    reader_ = {};
}

Cell PagedController::cell(int column, int page) const {
    return column >= 0 && column < ram_size_.width && 8 * page < ram_size_.height ? page * ram_size_.width + column
                                                                                  : kNoCell;
}

ByteEffect PagedController::write(bool is_data, std::uint8_t byte) {
    if (!is_data) {
        const ByteEffect effect = reader_.take(commands_, byte);
        if (reader_.is_complete()) {
            execute();
        }
        return effect;
    }
    const Cell written = cell(addressed_column(), scan_.page.at);
    if (written != kNoCell) {
        ram_[written] = byte;
        was_written_ = true;
    }
    step();
    return {written};
}

bool PagedController::finish_data_read() {
    const Cell source = cell(addressed_column(), scan_.page.at);
    fetched_ = source != kNoCell ? ram_[source] : 0;
    if (!scan_.modifying_from) {
        step();
    }
    return false;
}

void PagedController::rotate_page(int page, bool towards_end) {
    const auto columns = std::span(ram_).subspan(cell(0, page), ram_size_.width);
    std::ranges::rotate(columns, towards_end ? columns.end() - 1 : columns.begin() + 1);
}

void PagedController::execute() {
    const int operand = reader_.operand();
    switch (reader_.command()) {
        case 0x00:
            scan_.column.at = (scan_.column.at & 0xF0) | operand;
            break;
        case 0x10:
            scan_.column.at = (scan_.column.at & 0x0F) | operand << 4;
            break;
        case 0x40:
            scan_.start_line = operand;
            break;
        case 0xA0:
            scan_.reverses_segments = operand != 0;
            break;
        case 0xA4:
            scan_.all_on = operand != 0;
            break;
        case 0xA6:
            scan_.inverted = operand != 0;
            break;
        case 0xAE:
        case 0xAF:
            scan_.on = reader_.command() == 0xAF;
            break;
        case 0xB0:
            scan_.page.at = operand;
            break;
        case 0xC0:
            scan_.scans_backwards = operand >= 8;
            break;
        case 0xE0:
            scan_.modifying_from = scan_.column.at;
            break;
        case 0xEE:
            scan_.column.at = std::exchange(scan_.modifying_from, std::nullopt).value_or(scan_.column.at);
            break;
        default:
            break;
    }
}

Picture PagedController::picture() const {
    Picture picture(glass_.width, glass_.height);
    const bool is_driven = why_dark().empty();
    for (int y = 0; is_driven && y < glass_.height; ++y) {
        const std::optional<int> row = ram_row(y);
        for (int x = 0; row && x < glass_.width; ++x) {
            const bool is_set = (ram_[cell(ram_column(x), *row / 8)] >> *row % 8 & 1) != 0;
            if (scan_.all_on || is_set != scan_.inverted) {
                picture.at(x, y) = Picture::kDotOn;
            }
        }
    }
    return picture;
}

Cell PagedController::cell_at(int x, int y) const {
    const std::optional<int> row = ram_row(y);
    return row ? cell(ram_column(x), *row / 8) : kNoCell;
}

std::string PagedController::why_blank() const {
    return why_dark().empty() && !was_written_ && !scan_.all_on ? Display::kOnlyNoise : why_dark();
}

}  // namespace boardless
