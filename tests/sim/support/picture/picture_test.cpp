#include <gmock/gmock.h>
#include <png.h>

#include "sim/support/input_error.hpp"
#include "sim/support/picture/compare.hpp"
#include "sim/support/picture/gif.hpp"
#include "sim/support/picture/png.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;

/// Two dots, as an image editor might save them: with a gamma, and with a palette of white and black.
std::string editors_png(int color_type, int depth, std::vector<png_byte> row, int interlace = PNG_INTERLACE_NONE) {
    std::string bytes;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(
        png, &bytes,
        [](png_structp self, png_bytep data, std::size_t count) {
            static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + count);
        },
        [](png_structp) {});
    png_set_IHDR(png, info, 2, 1, depth, color_type, interlace, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 1.0);
    const png_color palette[] = {{255, 255, 255}, {0, 0, 0}};
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 2);
    }
    png_bytep rows[] = {row.data()};
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

// A scenario keeps one for each step that fails.
TEST(Png, TakesNoMoreMemoryThanItsSize) {
    EXPECT_LT(encode_png(Picture(1024, 512)).capacity(), 20'000U);
}

TEST(Png, EveryColourTypeReadsTheSame) {
    for (const std::string& bytes : {
             editors_png(PNG_COLOR_TYPE_GRAY, 1, {0b0100'0000}),
             editors_png(PNG_COLOR_TYPE_GRAY, 16, {0, 0, 255, 255}),
             editors_png(PNG_COLOR_TYPE_GRAY_ALPHA, 8, {0, 255, 255, 255}),
             editors_png(PNG_COLOR_TYPE_PALETTE, 1, {0b1000'0000}),
             editors_png(PNG_COLOR_TYPE_PALETTE, 8, {1, 0}, PNG_INTERLACE_ADAM7),
             editors_png(PNG_COLOR_TYPE_RGB, 8, {0, 0, 0, 255, 255, 255}),
             editors_png(PNG_COLOR_TYPE_RGBA, 8, {0, 0, 0, 255, 9, 9, 9, 0}),
         }) {
        EXPECT_EQ(decode_png(bytes, "a.png").pixels, (std::vector{Picture::kDotOn, Picture::kDotOff}));
    }
}

TEST(Png, AGammaChangesNoColour) {
    const std::string bytes =
        editors_png(PNG_COLOR_TYPE_RGB, 16, {0x12, 0x12, 0x80, 0x80, 0x34, 0x34, 0, 0, 0, 0, 0, 0});
    EXPECT_EQ(decode_png(bytes, "a.png").at(0, 0), 0x128034U);
}

TEST(Png, KeepsAPictureAndRefusesEveryCutOfIt) {
    Picture picture(5, 3, 0x123456);
    picture.at(4, 1) = 0xFEDCBA;
    const std::string bytes = encode_png(picture);
    EXPECT_EQ(decode_png(bytes, "a.png"), picture);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THAT([&] { decode_png(bytes.substr(0, size), "a.png"); },
                    ThrowsMessage<InputError>(HasSubstr("a.png: error: the picture is broken")));
    }
}

class Comparison : public ::testing::Test {
protected:
    Comparison() { actual_.at(9, 2) = actual_.at(3, 5) = actual_.at(4, 5) = Picture::kDotOn; }

    Picture expected_{16, 8};
    Picture actual_{16, 8};
};

TEST_F(Comparison, CountsDotsAndNamesTheFirst) {
    EXPECT_EQ(describe_difference(expected_, actual_),
              "3 dots differ, the first at (9, 2), which is on and should be off; all lie in x 3-9, y 2-5");
    EXPECT_EQ(describe_difference(actual_, actual_), std::nullopt);
    EXPECT_THAT(describe_difference(Picture(8, 16), actual_), Optional(HasSubstr("it is 8x16, and the display 16x8")));
}

TEST_F(Comparison, RectanglesIncludeTheirFirstDotAndEndAfterTheirSize) {
    EXPECT_EQ(compare_pictures(expected_, actual_, {.region = Rectangle{3, 5, 1, 1}}).dots, 1);
    EXPECT_EQ(compare_pictures(expected_, actual_, {.region = Rectangle{0, 0, 9, 5}}).dots, 0);
    EXPECT_EQ(compare_pictures(expected_, actual_, {.ignore = {{9, 2, 1, 1}, {0, 0, 4, 8}}}).dots, 1);
}

TEST_F(Comparison, TheSideBySideMarksEachDot) {
    expected_.at(0, 0) = Picture::kDotOn;
    const Picture sheet = draw_difference(expected_, actual_);
    constexpr int kDotArea = 16 * 16;
    EXPECT_EQ(std::ranges::count(sheet.pixels, 0xE01010U), 3 * kDotArea);
    EXPECT_EQ(std::ranges::count(sheet.pixels, 0x1060FFU), kDotArea);
    EXPECT_EQ(std::ranges::count(sheet.pixels, Picture::kDotOn), 4 * kDotArea);
}

TEST(Gif, HoldsEachChangeForItsTime) {
    const test::Workspace workspace;
    Picture many_colours(40, 40);
    for (std::size_t i = 0; i < many_colours.pixels.size(); ++i) {
        many_colours.pixels[i] = static_cast<Picture::Color>(i * 10'007 % 0x1000000);
    }
    GifWriter writer(workspace.path("a.gif"), 2);
    writer.add(Picture(40, 40), 0);
    writer.add(Picture(40, 40), 100 * kMillisecond);
    writer.add(many_colours, 250 * kMillisecond);
    EXPECT_FALSE(std::filesystem::exists(workspace.path("a.gif")));
    writer.finish(kSecond);

    const std::string bytes = workspace.read("a.gif");
    EXPECT_EQ(bytes.substr(0, 10), std::string("GIF89a\x50\0\x50\0", 10));
    std::vector<int> delays;  // From each graphic control extension, in hundredths of a second.
    for (std::size_t at = 0; (at = bytes.find("\x21\xF9\x04", at)) != std::string::npos; ++at) {
        delays.push_back(bytes[at + 4]);
    }
    EXPECT_EQ(delays, (std::vector{25, 75}));
}

}  // namespace
}  // namespace boardless
