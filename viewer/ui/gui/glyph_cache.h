#pragma once

#include <set>
#include <string>
#include <vector>

#include "viewer/ui/gui/dear_imgui.h"

namespace throng::viewer {

/// Keeps ImGui's font atlas supplied with the glyphs of all displayed text. Glyphs that the main
/// font lacks are taken from any installed font that has them.
class GlyphCache {
 public:
  GlyphCache();

  /// Returns the text in visual order, with right-to-left scripts reversed and shaped. Its glyphs
  /// are in the atlas after the next `rebuild`.
  std::string shape(std::string_view text);
  /// Call between frames. Returns whether new glyphs made a rebuild necessary.
  bool rebuild(ImFontAtlas& atlas);
  /// Call before the first frame. Adds a monospaced font as the atlas's second font.
  void add_font_for_code() { families_.push_back("DejaVu Sans Mono"); }

 private:
  struct Font {
    std::string file;
    int index = 0;
    /// Pairs of first and last code points, ended by a zero. ImGui keeps a pointer to this array.
    std::vector<ImWchar> ranges;
  };

  /// Adds a font family, merged with whichever fallback fonts are needed to cover all glyphs.
  void add_family(const char* family, ImFontAtlas& atlas);

  std::vector<const char*> families_{"DejaVu Sans"};
  std::set<char32_t> code_points_;
  std::size_t code_points_built_ = 0;
  std::vector<Font> fonts_;
};

}  // namespace throng::viewer
