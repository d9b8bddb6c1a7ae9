// An editor's pane: its title, its tabs, and its item's validation error.

#include "viewer/studio/editors/views.h"

namespace throng::studio {
namespace {

void show_title(const EditorContext& context) {
  const auto& [app, editor, item, widgets] = context;
  ImGui::AlignTextToFramePadding();
  widgets.text(item.name, palette::highlight);
  ImGui::SameLine();
  widgets.text(fmt::format("{}{}", item.is_stock() ? "stock " : "", name_of(item.type)),
               palette::dim);
  widgets.tooltip(item.is_stock()
                      ? "The first change makes a copy in your folder, which then takes its place."
                      : item.path);
  ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - ImGui::GetFrameHeight());
  editor.is_closed = widgets.icon_button("close", "×", "Close. All is saved.");
}

void show_page_tabs(const EditorContext& context) {
  const auto& [app, editor, item, widgets] = context;
  const auto show_tab = [&](const char* label, Editor::Page page) {
    if (context.widgets.tab(label, context.editor.page == page)) context.editor.page = page;
    ImGui::SameLine();
  };
  if (item.type != ItemType::rules) show_tab("Form", Editor::Page::form);
  show_tab("File", Editor::Page::file);
  if (app.catalogue().text_of(item.script) != nullptr) {
    show_tab("Script", Editor::Page::script);
  } else if (item.document && form_named(name_of(item.type)).find("script") != nullptr) {
    if (widgets.button("Add a script") &&
        app.try_edit([&] { context.app.project.add_to_script(context.item, "a script"); }))
      editor.page = Editor::Page::script;
    ImGui::SameLine();
  }
  if (item.type == ItemType::scenario && (app.scenario != item.path || app.is_in_workshop) &&
      widgets.button("Run it")) {
    app.scenario = item.path;
    app.is_in_workshop = false;
  }
  if (item.type == ItemType::object && (app.workshop_item != item.path || !app.is_in_workshop) &&
      widgets.button("To the workshop", "Model it and try it on open ground.")) {
    app.workshop_item = item.path;
    app.is_in_workshop = true;
  }
  if (ImGui::GetCursorPosX() > ImGui::GetStyle().WindowPadding.x) ImGui::NewLine();
}

void show_page(const EditorContext& context) {
  const Item& item = context.item;
  if (context.editor.page == Editor::Page::script &&
      context.app.catalogue().text_of(item.script) != nullptr)
    return show_code(context, item.script, Language::lua);
  if (context.editor.page == Editor::Page::file || !item.document) {
    // The editor stays on the file page after a syntax error has been fixed.
    context.editor.page = Editor::Page::file;
    return show_code(context, item.path,
                     item.type == ItemType::rules ? Language::rules : Language::toml);
  }
  if (item.type == ItemType::blueprint) show_blueprint(context);
  show_form(context);
}

}  // namespace

void show_editor(AppState& app, Editor& editor, const Box& box) {
  const Item* item = app.catalogue().at(editor.path);
  if (item == nullptr) return;
  const EditorContext context{app, editor, *item};
  Widgets::begin_pane(fmt::format("editor {}", editor.serial), box);
  {
    const Widgets::Scope scope(app.widgets, fmt::format("{} {}", name_of(item->type), item->name));
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) && ImGui::IsAnyMouseDown())
      editor.used_at = ImGui::GetTime();
    show_title(context);
    show_page_tabs(context);
    ImGui::Separator();
    // Space for an error is always reserved, so that controls do not move under the mouse.
    ImGui::BeginChild("page", {0, -3.4F * ImGui::GetTextLineHeightWithSpacing()});
    show_page(context);
    ImGui::EndChild();
    ImGui::Separator();
    ImGui::BeginChild("verdict");
    const std::optional<FileError>& error = app.validator().error_of(*item);
    app.widgets.text(error                              ? error->message
                     : item->type == ItemType::scenario ? "The run checks its keys."
                                                        : "No faults found.",
                     error ? palette::error : palette::dim);
    if (error) app.widgets.record_control("problem");
    ImGui::EndChild();
  }
  ImGui::End();
}

}  // namespace throng::studio
