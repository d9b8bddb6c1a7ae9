#include "viewer/ui/gui/glyph_cache.h"

#include <fontconfig/fontconfig.h>
#include <fribidi.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <utility>

#include "base/text.h"

namespace throng::viewer {
namespace {

constexpr float font_pixels = 15;
constexpr char32_t last_of_latin_1 = 0xff;

/// Returns all installed fonts, sorted by their similarity to `family`.
std::shared_ptr<FcFontSet> installed_fonts(const char* family) {
  const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>(family)), FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultMatch;
  FcFontSet* fonts = FcFontSort(nullptr, wanted.get(), FcFalse, nullptr, &result);
  return {fonts != nullptr ? fonts : FcFontSetCreate(), FcFontSetDestroy};
}

std::string font_property(const FcPattern* font, const char* key) {
  FcChar8* text = nullptr;
  return FcPatternGetString(font, key, 0, &text) == FcResultMatch ? reinterpret_cast<char*>(text)
                                                                  : "";
}

/// ImGui supports only plain outline fonts, without colour or variations.
bool is_supported_font(const FcPattern* font) {
  FcBool is_coloured = FcFalse;
  FcBool is_variable = FcFalse;
  FcPatternGetBool(font, FC_COLOR, 0, &is_coloured);
  FcPatternGetBool(font, FC_VARIABLE, 0, &is_variable);
  const std::string format = font_property(font, FC_FONTFORMAT);
  const std::string file = fold(font_property(font, FC_FILE));
  return is_coloured == FcFalse && is_variable == FcFalse &&
         (format == "TrueType" || format == "CFF") &&
         (file.ends_with(".ttf") || file.ends_with(".ttc") || file.ends_with(".otf"));
}

}  // namespace

GlyphCache::GlyphCache() {
  for (char32_t letter = ' '; letter <= last_of_latin_1; ++letter) {
    if (letter < 0x7f || letter >= 0xa0) code_points_.insert(letter);
  }
  code_points_.insert({U'…', U'→', U'\ufffd'});
}

std::string GlyphCache::shape(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; }))
    return std::string(text);
  std::string shown;
  const std::string valid = to_valid_utf8(text);
  for (const std::string_view line : split(valid, '\n')) {
    std::vector<FriBidiChar> logical(line.size() + 1);
    const FriBidiStrIndex count =
        fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, line.data(),
                                   static_cast<FriBidiStrIndex>(line.size()), logical.data());
    std::vector<FriBidiChar> visual = logical;
    FriBidiParType direction = FRIBIDI_PAR_ON;
    fribidi_log2vis(logical.data(), count, &direction, visual.data(), nullptr, nullptr, nullptr);
    visual.resize(count);
    std::erase(visual, FRIBIDI_CHAR_FILL);
    // Both sets of glyphs are needed, because a text field shows its text unshaped.
    for (const auto* letters : {&logical, &visual}) {
      std::ranges::copy_if(
          *letters, std::inserter(code_points_, code_points_.end()),
          [](FriBidiChar letter) { return letter > ' ' && letter <= IM_UNICODE_CODEPOINT_MAX; });
    }
    std::string bytes(4 * visual.size() + 1, '\0');
    bytes.resize(fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, visual.data(),
                                            static_cast<FriBidiStrIndex>(visual.size()),
                                            bytes.data()));
    shown += bytes + '\n';
  }
  shown.pop_back();
  return shown;
}

bool GlyphCache::rebuild(ImFontAtlas& atlas) {
  if (std::exchange(code_points_built_, code_points_.size()) == code_points_.size()) return false;
  atlas.Clear();
  fonts_.clear();
  for (const char* family : families_) {
    add_family(family, atlas);
  }
  return true;
}

void GlyphCache::add_family(const char* family, ImFontAtlas& atlas) {
  static std::map<std::string, std::shared_ptr<FcFontSet>> sorted;
  std::shared_ptr<FcFontSet>& installed = sorted[family];
  if (!installed) installed = installed_fonts(family);
  const std::size_t first = fonts_.size();
  std::set<char32_t> missing = code_points_;
  for (const FcPattern* candidate : std::span(installed->fonts, installed->nfont)) {
    FcCharSet* charset = nullptr;
    if (!is_supported_font(candidate) ||
        FcPatternGetCharSet(candidate, FC_CHARSET, 0, &charset) != FcResultMatch)
      continue;
    Font font{font_property(candidate, FC_FILE)};
    FcPatternGetInteger(candidate, FC_INDEX, 0, &font.index);
    std::erase_if(missing, [&](char32_t letter) {
      if (FcCharSetHasChar(charset, letter) == FcFalse) return false;
      font.ranges.insert(font.ranges.end(), 2, static_cast<ImWchar>(letter));
      return true;
    });
    if (font.ranges.empty()) continue;
    font.ranges.push_back(0);
    fonts_.push_back(std::move(font));
  }

  for (const Font& font : std::span(fonts_).subspan(first)) {
    ImFontConfig config;
    config.MergeMode = &font != &fonts_[first];
    config.FontNo = font.index & 0xffff;
    config.OversampleH = 2;
    // Fallback fonts are enlarged, because their glyphs are denser and their lines taller.
    atlas.AddFontFromFileTTF(font.file.c_str(), font_pixels * (config.MergeMode ? 1.25F : 1),
                             &config, font.ranges.data());
  }
  if (fonts_.size() == first) atlas.AddFontDefault();
}

}  // namespace throng::viewer
