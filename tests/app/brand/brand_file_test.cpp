#include <gmock/gmock.h>

#include "core/brand/brand_assets.h"
#include "core/brand/clean_svg.h"
#include "core/brand/palette.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "tests/app/brand/brand_samples.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string faultOfBrand(const std::string& text, const std::string& asset = "") try {
  brandOf(text, {{"a.png", asset}, {"a.ttf", asset}});
  return "";
} catch (const Error& error) {
  return error.what();
}

std::string faultOfSvg(const std::string& inside) {
  return faultOfBrand("logo = 'a.png'", "<svg viewBox='0 0 9 9'>" + inside + "</svg>");
}

TEST(BrandFile, IsReadAsPeopleSaveIt) {
  const Brand clean = brandOf(sampleBrandText);
  EXPECT_EQ(clean.submitter, "Dell");
  EXPECT_THAT(clean.palette, ElementsAre(rgbOf(0xd6303f), rgbOf(0x0a84c8)));
  EXPECT_EQ(clean.logo.value().mediaType, "image/svg+xml");
  EXPECT_EQ(clean, brandOf("\xEF\xBB\xBFSubmitter = ' Dell '\r\nPalette = ['D6303F', ' #0A84C8']\r\n"
                           "logo = 'logo.svg'\r\nsource = 'Acme <Labs>'\r\n"));
  EXPECT_THAT(brandOf("palette = '#f80'").palette, ElementsAre(rgbOf(0xff8800)));
  EXPECT_EQ(brandOf(""), Brand());
}

TEST(BrandFile, FaultsHaveTheirLineAndNextStep) {
  EXPECT_THAT(faultOfBrand("\npallete = []"), AllOf(HasSubstr("brand.toml:2:"), HasSubstr("Did you mean \"palette\"")));
  EXPECT_THAT(faultOfBrand("palette = [\n'#123456',\n'red']"), HasSubstr("brand.toml:3: \"red\" is not a colour"));
  EXPECT_THAT(faultOfBrand("palette = [#123456]"), HasSubstr("straight quotes"));
  EXPECT_THAT(faultOfBrand("source = 5"), HasSubstr("is not a text"));
  EXPECT_THAT(faultOfBrand("font = 'a\"}</style>'"), HasSubstr("is not the name of a font"));
  EXPECT_THAT(faultOfBrand("source = '" + std::string(201, 'x') + "'"), HasSubstr("more than 200 characters"));
  EXPECT_THAT(faultOfBrand("palette = [" + join(std::vector<std::string>(9, "'#123'"), ",") + "]"),
              HasSubstr("more than 8 colours"));
  EXPECT_THAT(faultOfBrand(std::string(64'001, '#')), HasSubstr("more than 64,000 bytes"));
}

TEST(BrandFile, AnEditKeepsCommentsAndReadsBack) {
  Brand brand = brandOf(sampleBrandText);
  EXPECT_EQ(brandToml(brand, sampleBrandText), sampleBrandText);
  brand.palette.pop_back();
  brand.sourceLine = R"(Ünï "quoted" \ 'text')";
  brand.fontFamily = "Open Sans";
  const std::string text = brandToml(brand, sampleBrandText);
  EXPECT_THAT(text, AllOf(HasSubstr("# Our look\n"), HasSubstr("[\"#d6303f\"]  # red, blue\n")));
  EXPECT_EQ(brandOf(text), brand);
  brand.sourceLine = "é";
  EXPECT_EQ(brandOf(brandToml(brand, text)), brand);
  EXPECT_EQ(brandOf(brandToml(brand)), brand);
}

TEST(BrandAssets, AreJudgedByTheirContents) {
  using namespace std::string_literals;
  const std::string header = "\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"s;
  const std::string rest = "\0\0\0\1\x08\x06\0\0\0crc!\0\0\0\0IENDcrc!"s;
  const std::string png = header + "\0\0\0\1"s + rest;
  EXPECT_EQ(logoAsset("a", png + "private").bytes, png);
  EXPECT_THAT(faultOfBrand("logo = 'a.png'", header + "\0\0\x10\1"s + rest), HasSubstr("4097 × 1 pixels"));
  EXPECT_THAT(faultOfBrand("logo = 'a.png'", png.substr(0, 40)), HasSubstr("cut short"));
  EXPECT_THAT(faultOfBrand("logo = 'a.png'", "my notes"), HasSubstr("neither a PNG nor an SVG"));
  EXPECT_THAT(faultOfBrand("font = 'a.ttf'", "my notes"), HasSubstr("not a TrueType"));
  EXPECT_THAT(faultOfBrand("font = 'a.ttf'", sampleFont().substr(0, 2000)), HasSubstr("cut short"));
  EXPECT_EQ(brandOf("font = 'a.ttf'", {{"a.ttf", sampleFont()}}).fontFamily, "Inter");
  for (const auto& [bytes, digits] : {std::pair("\xff\xfe", "//4="), {"Man", "TWFu"}, {"Many", "TWFueQ=="}})
    EXPECT_EQ(dataUrl("a/b", bytes), "data:a/b;base64,"s + digits);
}

TEST(BrandAssets, AnSvgLogoHasNoScriptAndNamesNoOtherFile) {
  for (const char* inside :
       {"<image href='other.png'/>", "<script>1</script>", "<foreignObject/>", "<rect onload='1'/>",
        "<use xlink:href='other.svg#a'/>", "<rect fill='URL( \"other.svg\")'/>", "<rect fill='&#117;rl(other.svg)'/>",
        "<style>@imp<!-- -->ort 'other.css';</style>", "<style><![CDATA[a{fill:u\\72l(b)}]]></style>",
        "<set attributeName='href'/>", "<g id='a'><use href='#b'/></g><use href='#a'/>"})
    EXPECT_THAT(faultOfSvg(inside), HasSubstr("which a logo may not")) << inside;
  for (const char* inside : {"<g>", "<text>&other;</text>", "<g a=b/>", "</svg><svg>", "<style>a<g/>b</style>"})
    EXPECT_THAT(faultOfSvg(inside), HasSubstr("not a well-formed")) << inside;
  EXPECT_THAT(faultOfSvg(join(std::vector<std::string>(5000, "<g/>"), "")), HasSubstr("more than 5000 elements"));
}

TEST(BrandAssets, AnEditorsSvgLosesOnlyTheEditorsData) {
  const std::string clean = cleanSvg(R"svg(<?xml version="1.0"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [ <!ENTITY ns "urn:svg"> ]>
<svg xmlns="&ns;" inkscape:export-filename="C:\me\logo.png"><metadata><rdf:RDF>me</rdf:RDF></metadata>
<sodipodi:namedview/><path id="p" fill="url(#g)"/><use xlink:href="#p"/><text>R&amp;D&#x2122;</text></svg>)svg");
  EXPECT_THAT(clean, AllOf(HasSubstr("<path id=\"p\" fill=\"url(#g)\">"), HasSubstr("<text>R&amp;D™</text>"),
                           Not(HasSubstr("logo.png")), Not(HasSubstr("rdf"))));
  EXPECT_EQ(cleanSvg(clean), clean);
}

TEST(BrandColours, ContrastIsWcags) {
  EXPECT_NEAR(contrastOf(rgbOf(0), rgbOf(0xffffff)), 21, 1e-9);
  EXPECT_NEAR(contrastOf(rgbOf(0x767676), rgbOf(0xffffff)), 4.54, 0.005);
  EXPECT_EQ(readableOnWhite(rgbOf(0x767676)), rgbOf(0x767676));
  EXPECT_NEAR(contrastOf(readableOnWhite(rgbOf(0xffcc00)), rgbOf(0xffffff)), 4.6, 0.1);
}

TEST(BrandColours, WarningsNameTheColourAndTheReader) {
  EXPECT_THAT(brandWarnings(brandOf(sampleBrandText)), IsEmpty());
  EXPECT_THAT(brandWarnings({.palette = {rgbOf(0xffcc00)}}), ElementsAre(HasSubstr("1.5:1 to the light background")));
  EXPECT_THAT(brandWarnings({.palette = {rgbOf(0xd62728), rgbOf(0x2ca02c)}}),
              testing::Contains(AllOf(HasSubstr("1 (#d62728) and 2 (#2ca02c)"), HasSubstr("deuteranopia"))));
  EXPECT_THAT(brandWarnings({.palette = {rgbOf(0xaaaaaa)}}), testing::Contains(HasSubstr("the grey")));
}

TEST(BrandColours, AShortPaletteIsCompletedWithColoursUnlikeItsOwn) {
  for (const std::uint32_t code : {0x1f63b5, 0xb84a0a, 0x76b900, 0x000000, 0xffffff}) {
    for (const bool isDark : {false, true}) {
      const Palette palette = completePalette({rgbOf(code)}, isDark);
      EXPECT_GE(contrastOf(palette[0], (isDark ? darkBackdrop : lightBackdrop).background), 2);
      for (std::size_t index = 1; index < palette.size(); ++index)
        EXPECT_GT(colourDistance(palette[0], palette.at(index), Vision::Full), 7) << hexOf(rgbOf(code)) << index;
    }
  }
}

}  // namespace
}  // namespace pitwall::test
