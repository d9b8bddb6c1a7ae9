// An editor's pane: its title, its tabs, and its item's validation error.

#include "viewer/studio/editors/views.h"

namespace throng::studio {
namespace {

void show_title(const Sheet& sheet) {
  Widgets& widgets = sheet.widgets();
  ImGui::AlignTextToFramePadding();
  widgets.text(sheet.item.name, ink::marked);
  ImGui::SameLine();
  widgets.text(fmt::format("{}{}", sheet.item.is_stock() ? "stock " : "", name_of(sheet.item.sort)),
               ink::dim);
  widgets.tip(sheet.item.is_stock()
                  ? "The first change makes a copy in your folder, which then takes its place."
                  : sheet.item.path);
  ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - ImGui::GetFrameHeight());
  sheet.editor.is_closed = widgets.key("close", "×", "Close. All is saved.");
}

void offer_pages(const Sheet& sheet) {
  const auto& [desk, editor, item] = sheet;
  Widgets& widgets = desk.widgets;
  const auto offer = [&](const char* label, Editor::Page page) {
    if (widgets.tab(label, sheet.editor.page == page)) sheet.editor.page = page;
    ImGui::SameLine();
  };
  if (item.sort != Sort::rules) offer("Form", Editor::Page::form);
  offer("File", Editor::Page::file);
  if (desk.catalogue().text_of(item.script) != nullptr) {
    offer("Script", Editor::Page::script);
  } else if (item.document && form_named(name_of(item.sort)).find("script") != nullptr) {
    if (widgets.button("Add a script") &&
        desk.attempt([&] { sheet.desk.project.add_to_script(sheet.item, "a script"); }))
      editor.page = Editor::Page::script;
    ImGui::SameLine();
  }
  if (item.sort == Sort::scenario && (desk.scenario != item.path || desk.is_in_workshop) &&
      widgets.button("Run it")) {
    desk.scenario = item.path;
    desk.is_in_workshop = false;
  }
  if (item.sort == Sort::object && (desk.model != item.path || !desk.is_in_workshop) &&
      widgets.button("To the workshop", "Model it and try it on open ground.")) {
    desk.model = item.path;
    desk.is_in_workshop = true;
  }
  if (ImGui::GetCursorPosX() > ImGui::GetStyle().WindowPadding.x) ImGui::NewLine();
}

void show_page(const Sheet& sheet) {
  const Item& item = sheet.item;
  if (sheet.editor.page == Editor::Page::script &&
      sheet.desk.catalogue().text_of(item.script) != nullptr)
    return show_code(sheet, item.script, Language::lua);
  if (sheet.editor.page == Editor::Page::file || !item.document) {
    // The editor stays on the file page after a syntax error has been fixed.
    sheet.editor.page = Editor::Page::file;
    return show_code(sheet, item.path, item.sort == Sort::rules ? Language::rules : Language::toml);
  }
  if (item.sort == Sort::blueprint) show_blueprint(sheet);
  show_form(sheet);
}

}  // namespace

void show_editor(Desk& desk, Editor& editor, const Box& box) {
  const Item* item = desk.catalogue().at(editor.path);
  if (item == nullptr) return;
  const Sheet sheet{desk, editor, *item};
  Widgets::begin_pane(fmt::format("editor {}", editor.serial), box);
  {
    const Widgets::Scope scope(desk.widgets, fmt::format("{} {}", name_of(item->sort), item->name));
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) && ImGui::IsAnyMouseDown())
      editor.used_at = ImGui::GetTime();
    show_title(sheet);
    offer_pages(sheet);
    ImGui::Separator();
    // Space for an error is always reserved, so that controls do not move under the mouse.
    ImGui::BeginChild("page", {0, -3.4F * ImGui::GetTextLineHeightWithSpacing()});
    show_page(sheet);
    ImGui::EndChild();
    ImGui::Separator();
    ImGui::BeginChild("verdict");
    const std::optional<Problem>& problem = desk.project.checks().problem_of(*item);
    desk.widgets.text(problem                        ? problem->message
                      : item->sort == Sort::scenario ? "The run checks its keys."
                                                     : "No faults found.",
                      problem ? ink::fault : ink::dim);
    if (problem) desk.widgets.note("problem");
    ImGui::EndChild();
  }
  ImGui::End();
}

}  // namespace throng::studio
