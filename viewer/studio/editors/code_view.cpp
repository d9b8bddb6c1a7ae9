// The text editor. ImGui's text field does the editing with transparent text, and the highlighted
// text is drawn over it.

#include "base/text.h"
#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/text/script_help.h"

// This must follow dear_imgui.h.
#include <imgui_internal.h>

namespace throng::studio {
namespace {

constexpr const char* code_label = "##code";
constexpr float gutter = 36;

class CodeView : EditorContext {
 public:
  CodeView(const EditorContext& context, const std::string& path, Language language)
      : EditorContext(context), path_(path), language_(language) {}

  void show() {
    const float line = ImGui::GetTextLineHeightWithSpacing();
    const float help_height = language_ == Language::toml ? 0
                              : editor.shows_all_calls    ? 18 * line
                                                          : 6 * line;
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts.back());
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {gutter, 4});
    handle_typing(
        {ImGui::GetContentRegionAvail().x, ImGui::GetContentRegionAvail().y - help_height});
    draw_text();
    ImGui::PopStyleVar();
    ImGui::PopFont();
    if (language_ == Language::toml) return;
    ImGui::BeginChild("help");
    language_ == Language::lua ? show_script_help() : show_rule_help();
    ImGui::EndChild();
  }

 private:
  /// An active ImGui field keeps its own copy of the text, which must be replaced after an undo or
  /// an external change.
  void sync_field(ImGuiInputTextCallbackData& field) {
    if (is_stale_) {
      const int cursor = field.CursorPos;
      field.DeleteChars(0, field.BufTextLen);
      field.InsertChars(0, text_.c_str());
      field.CursorPos = static_cast<int>(
          valid_utf8_length(std::string_view(text_).substr(0, static_cast<std::size_t>(cursor))));
      field.SelectionStart = field.SelectionEnd = field.CursorPos;
    }
    editor.cursor = static_cast<std::size_t>(field.CursorPos);
  }

  void handle_typing(Vec2 size) {
    is_stale_ = editor.typed != text_;
    editor.typed = text_;
    ImGui::PushStyleColor(ImGuiCol_Text, 0);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, imgui_colour(palette::inset_background));
    // Escape only drops the focus. ImGui would also revert all typing since the field was clicked.
    const bool is_escaping = ImGui::IsKeyPressed(ImGuiKey_Escape);
    if (is_escaping && ImGui::GetActiveID() == ImGui::GetID(code_label)) ImGui::ClearActiveID();
    const auto on_edit = [](ImGuiInputTextCallbackData* field) {
      static_cast<CodeView*>(field->UserData)->sync_field(*field);
      return 0;
    };
    const ImGuiInputTextFlags flags = ImGuiInputTextFlags_AllowTabInput |
                                      ImGuiInputTextFlags_NoUndoRedo |
                                      ImGuiInputTextFlags_CallbackAlways;
    ImGui::InputTextMultiline(code_label, &editor.typed, size, flags, on_edit, this);
    ImGui::PopStyleColor(2);
    widgets.record_control("code");
    is_active_ = ImGui::IsItemActive();
    app.is_in_code = app.is_in_code || is_active_;
    editor.cursor = std::min(editor.cursor, editor.typed.size());
    if (editor.typed != text_)
      app.try_edit([&] { app.project.rewrite(item, path_, editor.typed); });
  }

  void draw_line(ImDrawList& list, Vec2 corner, std::string_view line) const {
    constexpr std::array<Rgb, 5> colours{0x7f8f9f, 0x9fd89a, 0xf0b079, 0xc79bf2, 0x7fc0ff};
    widgets.gui.glyphs.shape(line);
    std::size_t done = 0;
    const auto draw_until = [&](std::size_t end, Rgb colour) {
      const std::string_view piece = TextSpan{done, end}.of(line);
      if (!piece.empty())
        list.AddText(corner + Vec2{width_of(line.substr(0, done)), 0}, imgui_colour(colour),
                     piece.begin(), piece.end());
      done = end;
    };
    for (const Token& token : tokens_in(line, language_)) {
      draw_until(token.span.begin, palette::plain);
      draw_until(token.span.end, colours.at(static_cast<std::size_t>(token.kind)));
    }
    draw_until(line.size(), palette::plain);
  }

  static float width_of(std::string_view run) {
    if (run.empty()) return 0;
    return ImGui::GetFont()
        ->CalcTextSizeA(ImGui::GetFontSize(), infinity, 0, run.begin(), run.end())
        .x;
  }

  void draw_text() const {
    const ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID(code_label));
    const float shift = is_active_ && state != nullptr ? state->ScrollX : 0;
    const std::optional<FileError>& error = app.validator().error_of(item);
    const std::size_t error_line = error && error->file == path_ ? error->line : 0;
    const std::string_view text = editor.typed;
    const float height = ImGui::GetFontSize();

    ImGui::BeginChild(code_label);  // Reopens the text field's child window.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Box clip{list.GetClipRectMin(), list.GetClipRectMax()};
    Vec2 corner = ImGui::GetWindowPos() + Vec2{gutter - shift, 4 - ImGui::GetScrollY()};
    std::size_t number = 1;
    for (std::size_t at = 0; at <= text.size() && corner.y < clip.high.y; ++number) {
      const auto line = TextSpan{at, std::min(text.find('\n', at), text.size())}.of(text);
      if (corner.y + height > clip.low.y) {
        if (number == error_line)
          list.AddRectFilled({clip.low.x, corner.y}, {clip.high.x, corner.y + height},
                             imgui_colour(0xe0423d, 0.35F));
        list.AddText(corner - Vec2{gutter, 0}, imgui_colour(0x5c6875),
                     fmt::format("{:3}", number).c_str());
        draw_line(list, corner, line);
      }
      if (is_active_ && editor.cursor >= at && editor.cursor <= at + line.size()) {
        const Vec2 top = corner + Vec2{width_of(line.substr(0, editor.cursor - at)), 0};
        list.AddLine(top, top + Vec2{0, height}, imgui_colour(palette::highlight), 1.5F);
      }
      at += line.size() + 1;
      corner.y += height;
    }
    ImGui::EndChild();
  }

  void show_script_help() const {
    widgets.checkbox("All calls", editor.shows_all_calls);
    const std::string_view word = word_at(editor.typed, editor.cursor);
    bool has_any = false;
    for (const ScriptHelp& help : script_help(is_mind_part(item.type))) {
      if (!editor.shows_all_calls && !help.explains(word)) continue;
      widgets.text(help.calls, palette::series[0]);
      if (!std::exchange(has_any, true)) widgets.record_control("help");
      widgets.text(help.meaning, palette::dim);
    }
    if (!has_any) widgets.text("Put the cursor on a call to see what it does.", palette::dim);
  }

  void show_rule_help() const {
    const std::string_view text = editor.typed;
    const TextSpan start{start_of_line(text, editor.cursor), editor.cursor};
    const std::string next = rule_help(start.of(text));
    widgets.text(next.empty() ? "" : "Next can come: " + next, palette::dim);
  }

  const std::string& path_;
  Language language_;
  const std::string& text_ = *app.catalogue().text_of(path_);
  bool is_stale_ = false;
  bool is_active_ = false;
};

}  // namespace

void show_code(const EditorContext& context, const std::string& path, Language language) {
  // The file page and the script page need separate ImGui ids.
  ImGui::PushID(static_cast<int>(language));
  CodeView(context, path, language).show();
  ImGui::PopID();
}

}  // namespace throng::studio
