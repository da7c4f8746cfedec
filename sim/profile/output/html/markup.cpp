#include "sim/profile/output/html/markup.hpp"

#include <fmt/core.h>

#include <array>

#include "sim/picture/png.hpp"
#include "sim/profile/output/text.hpp"

namespace boardless::html {
namespace {

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view group = bytes.substr(start, 3);
        unsigned bits = 0;
        for (std::size_t index = 0; index < 3; ++index) {
            bits = bits << 8U | (index < group.size() ? static_cast<unsigned char>(group[index]) : 0U);
        }
        for (std::size_t index = 0; index < 4; ++index) {
            text += index <= group.size() ? kDigits[bits >> (18 - 6 * index) & 0x3FU] : '=';
        }
    }
    return text;
}

}  // namespace

std::string escape(std::string_view text) {
    constexpr std::string_view kSpecial = "&<>\"'";
    constexpr std::array kEntities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    std::string escaped;
    for (const char letter : printable(text)) {
        const std::size_t special = kSpecial.find(letter);
        escaped += special == std::string_view::npos ? std::string(1, letter) : kEntities.at(special);
    }
    return escaped;
}

std::string number(std::uint64_t value) {
    return value < 1000 ? std::to_string(value) : fmt::format("{},{:03}", number(value / 1000), value % 1000);
}

std::string table_row(const std::vector<std::string>& cells, std::string_view tag) {
    std::string row = "<tr>";
    for (const std::string& cell : cells) {
        row += fmt::format("<{0}>{1}</{0}>", tag, cell);
    }
    return row + "</tr>\n";
}

std::string bar(double percent) {
    return fmt::format(R"(<span class="bar"><span style="width:{:.1f}%"></span></span>)", percent);
}

std::string image(const Picture& picture, std::string_view description) {
    return fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", escape(description),
                       base64(encode_png(picture)));
}

}  // namespace boardless::html
