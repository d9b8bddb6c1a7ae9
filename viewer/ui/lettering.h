#pragma once

#include <imgui.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace throng::viewer {

/// Keeps ImGui's font in step with the text that is shown. Letters that the main font lacks come
/// from whichever installed font has them.
class Lettering {
 public:
  Lettering();

  /// The text in the order that it is drawn in, with right-to-left scripts turned and joined. Its
  /// letters are in the font after the next `rebuild`.
  std::string show(std::string_view text);
  /// Between two frames. Returns whether there was anything to add.
  bool rebuild(ImFontAtlas& atlas);
  /// Before the first frame. The atlas then has a second font, whose letters are equally wide.
  void add_font_for_code() { families_.push_back("DejaVu Sans Mono"); }

 private:
  struct Font {
    std::string file;
    int index = 0;
    /// Pairs of first and last letters, and then a zero. ImGui keeps pointers to these.
    std::vector<ImWchar> ranges;
  };

  /// With whatever other fonts it takes to have all letters.
  void add_family(const char* family, ImFontAtlas& atlas);

  std::vector<const char*> families_{"DejaVu Sans"};
  std::set<char32_t> letters_;
  std::size_t letters_built_ = 0;
  std::vector<Font> fonts_;
};

}  // namespace throng::viewer
