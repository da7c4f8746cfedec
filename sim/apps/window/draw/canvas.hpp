#pragma once

#include <SFML/Graphics/Color.hpp>
#include <SFML/Graphics/Font.hpp>
#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/System/String.hpp>
#include <array>
#include <string>
#include <string_view>

#include "sim/apps/window/scene.hpp"

namespace boardless::gui {

using Point = sf::Vector2f;
using Box = sf::FloatRect;

/// 0xRRGGBB
using Rgb = Picture::Color;

namespace palette {
constexpr Rgb kBackground = 0x111419;
constexpr Rgb kCard = 0x1B2028;
constexpr Rgb kLine = 0x2E3642;
constexpr Rgb kText = 0xE4E8EE;
constexpr Rgb kFaint = 0x8C97A8;
constexpr Rgb kGood = 0x4CC38A;
constexpr Rgb kWarning = 0xF0B849;
constexpr Rgb kError = 0xFF6B63;

constexpr Rgb of(Tone tone) {
    return std::array{kFaint, kGood, kWarning, kError}[static_cast<std::size_t>(tone)];
}
}  // namespace palette

inline sf::Color color(Rgb rgb, double opacity = 1) {
    return sf::Color(rgb << 8U | static_cast<std::uint32_t>(opacity * 255));
}

inline Point center(const Box& box) {
    return {box.left + box.width / 2, box.top + box.height / 2};
}
/// A negative `margin` grows the box.
Box inset(const Box& box, float margin);
// Each takes a strip, and a `gap` beside it, off one side of `box`.
Box cut_top(Box& box, float height, float gap = 0);
Box cut_bottom(Box& box, float height, float gap = 0);
Box cut_left(Box& box, float width, float gap = 0);
Box cut_right(Box& box, float width, float gap = 0);

/// Bytes that are not UTF-8 and control characters become U+FFFD, and tabs spaces.
sf::String from_utf8(std::string_view bytes);

enum class Face { Sans, Bold, Mono };
enum class Align { Left, Center, Right };

struct TextStyle {
    float size = 13;
    Rgb color = palette::kText;
    Face face = Face::Sans;
    Align align = Align::Left;
};

using Fonts = std::array<sf::Font, 3>;
/// Throws InputError, ending in `remedy`.
void load_fonts(Fonts& fonts, const std::string& remedy);

/// Draws smooth shapes and sharp text in layout units, each `zoom` pixels wide.
class Canvas {
public:
    Canvas(sf::RenderTarget& target, const Fonts& fonts, float zoom) : target_(target), fonts_(fonts), zoom_(zoom) {}

    float zoom() const { return zoom_; }
    /// Rounded to whole pixels.
    Box to_pixels(const Box& box) const;
    Box from_pixels(const Box& box) const;

    void fill(const Box& box, sf::Color color);
    void rounded(const Box& box, float radius, sf::Color top, sf::Color bottom);
    void rounded(const Box& box, float radius, sf::Color color) { rounded(box, radius, color, color); }
    void disc(Point middle, float radius, sf::Color top, sf::Color bottom);
    void disc(Point middle, float radius, sf::Color color) { disc(middle, radius, color, color); }
    /// A disc that fades away towards its rim.
    void glow(Point middle, float radius, sf::Color color);
    void image(const sf::Texture& texture, const Box& pixels);

    /// One line, centred between the top and bottom of `box`, cut short if it is too wide. Returns its width.
    float text(const Box& box, std::string_view text, const TextStyle& style);
    float text_width(std::string_view text, const TextStyle& style) const;
    /// Draws a card with its title, and returns the room that is left inside.
    Box card(const Box& box, std::string_view title, std::string_view remark = {});

    /// Shapes are gathered and sent together, because each call into OpenGL is slow.
    void flush();

private:
    unsigned pixel_size(const TextStyle& style) const;
    float advance(char32_t character, const TextStyle& style) const;
    void add_quad(const sf::Vertex& a, const sf::Vertex& b, const sf::Vertex& c, const sf::Vertex& d);
    void add_rounded(const Box& pixels, float radius, float fringe, sf::Color top, sf::Color bottom);

    sf::RenderTarget& target_;
    const Fonts& fonts_;
    float zoom_;
    std::vector<sf::Vertex> triangles_;
};

}  // namespace boardless::gui
