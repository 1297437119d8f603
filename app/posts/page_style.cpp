#include "app/posts/page_style.h"

#include <fmt/format.h>

#include "core/brand/brand_assets.h"
#include "resources/embedded.h"

namespace pitwall {
namespace {

constexpr std::string_view browserRules = R"css(
body { color: #1b2230; background: #fff; max-width: 800px; margin: 2.5em auto; padding: 0 16px; font-size: 17px;
  line-height: 1.6; font-variant-ligatures: no-contextual; overflow-wrap: break-word }
header img { max-height: 44px; max-width: 50% }
h1 { font-size: 2em; line-height: 1.2; padding-bottom: .4em; border-bottom: 3px solid var(--accent) }
h2 { font-size: 1.4em; line-height: 1.3; margin-top: 1.8em }
a { color: var(--accent) }
sup a { text-decoration: none }
sup { line-height: 0; font-size: .72em }
img { max-width: 100%; height: auto }
figure { margin: 1.8em 0 }
figcaption, .pitwall-notes, .pitwall-source { font-size: 13px; line-height: 1.5; color: #565f70 }
.pitwall-table figcaption { font-size: 15px; color: inherit; margin-bottom: .5em }
.pitwall-notes { margin-top: 3em; border-top: 1px solid #e2e5ea; padding-top: 1em; overflow-wrap: anywhere }
.pitwall-notes ol { padding-left: 1.8em }
.pitwall-notes li, .pitwall-notes li p { margin: 0 0 .5em }
table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 14px; line-height: 1.4;
  /* A shadow at the right edge shows that a table goes on. */
  background: linear-gradient(to left, #fff 40%, #fff0) right / 48px 100% no-repeat local,
    linear-gradient(to left, #0005, #0000) right / 16px 100% no-repeat scroll }
th, td { padding: 6px 10px; border-bottom: 1px solid #e2e5ea; vertical-align: top }
th { border-bottom: 2px solid var(--accent); vertical-align: bottom }
th:not([align]) { text-align: left }
td[align=right] { white-space: nowrap; font-variant-numeric: tabular-nums }
blockquote { margin-left: 0; padding-left: 1em; border-left: 3px solid #e2e5ea; color: #565f70 }
pre { overflow-x: auto; background: #f3f4f6; padding: .8em; font-size: 14px }
@media (max-width: 600px) {
  body { margin-top: 1.2em; font-size: 16px }
  h1 { font-size: 1.55em }
  .pitwall-figure img { margin: 0 -16px; max-width: calc(100% + 32px) }
  th, td { padding: 5px 6px; font-size: 13px }
}
)css";

constexpr std::string_view richTextRules = R"css(
body { color: #1b2230 }
p, li { line-height: 125% }
h2 { margin-top: 22px }
a { text-decoration: none }
table { border-collapse: collapse; margin: 8px 0 6px 0 }
th, td { padding: 3px 6px; border-bottom: 1px solid #e2e5ea; font-size: small }
th { text-align: left }
.pitwall-figure { line-height: 100%; margin: 12px 0 0 0 }
pre { white-space: pre-wrap; font-size: small }
hr { background-color: #e2e5ea }
.pitwall-caption, .pitwall-source, .pitwall-notes { font-size: small; color: #565f70; line-height: 110%; margin: 4px 0 }
.pitwall-changed { background: #ffe9a8 }
.pitwall-error { background: #fde3e0; color: #a3231b }
blockquote { color: #565f70 }
)css";

std::string accentOf(const BrandPtr& brand) {
  return brand && !brand->palette.empty() ? hexOf(readableOnWhite(brand->palette.front())) : "#1f63b5";
}

std::string fontFaceRule(std::string_view family, std::string_view weight, std::string_view mediaType,
                         std::string_view bytes) {
  return fmt::format("@font-face {{ font-family: \"{}\"; font-weight: {}; src: url({}) }}\n", family, weight,
                     dataUrl(mediaType, bytes));
}

std::string fontRules(const BrandPtr& brand) {
  std::string faces;
  std::string family = brand ? brand->fontFamily : "";
  if (brand && brand->fontFile) {
    faces = fontFaceRule(family, "400", brand->fontFile->mediaType, brand->fontFile->bytes);
  } else if (family.empty()) {
    family = "Inter";
    faces = fontFaceRule(family, "400", "font/ttf", embeddedFile("fonts/Inter-Regular.ttf")) +
            fontFaceRule(family, "700", "font/ttf", embeddedFile("fonts/Inter-Bold.ttf"));
  }
  return fmt::format("{}body {{ font-family: \"{}\", Helvetica, Arial, sans-serif }}", faces, family);
}

}  // namespace

std::string pageStyleSheet(const BrandPtr& brand) {
  return fmt::format(":root {{ --accent: {} }}\n{}{}", accentOf(brand), fontRules(brand), browserRules);
}

std::string richTextStyleSheet(const BrandPtr& brand) {
  return fmt::format("{0}a, h1 {{ color: {1} }} th {{ border-bottom: 2px solid {1} }}", richTextRules, accentOf(brand));
}

}  // namespace pitwall
