#pragma once

#include <cstdint>
#include "peripherals/core/picture.hpp"

namespace boardless {

// These repeat a channel's top bits below it, so that full scale is 0xFF.
inline Picture::Color from_565(std::uint32_t pixel) {
    const Picture::Color color = (pixel & 0xF800) << 8 | (pixel & 0x07E0) << 5 | (pixel & 0x001F) << 3;
    return color | (color & 0xE000E0) >> 5 | (color & 0x00C000) >> 6;
}

inline Picture::Color from_666(std::uint32_t bytes) {
    return (bytes & 0xFCFCFC) | (bytes & 0xC0C0C0) >> 6;
}

inline Picture::Color from_444(std::uint32_t pixel) {
    return ((pixel & 0xF00) << 8 | (pixel & 0x0F0) << 4 | (pixel & 0x00F)) * 0x11;
}

inline unsigned to_565(Picture::Color color) {
    return (color >> 8 & 0xF800) | (color >> 5 & 0x07E0) | (color >> 3 & 0x001F);
}

inline Picture::Color swap_red_and_blue(Picture::Color color) {
    return (color & 0xFF) << 16 | (color & 0xFF00) | color >> 16;
}

}  // namespace boardless
