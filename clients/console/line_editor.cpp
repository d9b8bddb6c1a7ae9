#include "clients/console/line_editor.h"

#include <fmt/core.h>
#include <histedit.h>
#include <langinfo.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <clocale>
#include <iostream>
#include <memory>

#include "base/files.h"
#include "base/text.h"

// NOLINTBEGIN(*-vararg): libedit and ioctl have no other interface.
namespace throng::clients {
namespace {

/// The path is empty if the user has no directory for the history.
Path find_history_file() {
  const char* state = secure_getenv("XDG_STATE_HOME");
  const char* home = secure_getenv("HOME");
  const bool has_state_home = state != nullptr && *state != '\0';
  if (!has_state_home && home == nullptr) return {};
  const Path folder = (has_state_home ? Path(state) : Path(home) / ".local/state") / "throng";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return error ? Path() : folder / "history";
}

const char* prompt_for(EditLine* /*editor*/) {
  return "> ";
}

bool is_utf8_lead_byte(char byte) {
  return (byte & 0xC0) != 0x80;
}

int count_code_points(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, is_utf8_lead_byte));
}

std::string common_prefix_of(const auto& choices) {
  std::string common = choices[0];
  for (const std::string& choice : choices) {
    auto length =
        static_cast<std::size_t>(std::ranges::mismatch(common, choice).in1 - common.begin());
    while (length < common.size() && !is_utf8_lead_byte(common[length])) {
      --length;
    }
    common.resize(length);
  }
  return common;
}

void list_in_columns(const auto& choices) {
  winsize window{};
  const int width =
      ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const int column =
      count_code_points(*std::ranges::max_element(choices, {}, count_code_points)) + 2;
  const int columns = std::max(width / column, 1);
  for (int index = 0; index < choices.size(); ++index) {
    std::cout << fmt::format("{}{:{}}", index % columns == 0 ? "\n" : "", printable(choices[index]),
                             column);
  }
  std::cout << '\n' << std::flush;
}

/// Returns whether the line must be redrawn.
bool complete(EditLine* editor, const Completer& completer) {
  const LineInfo* line = el_line(editor);
  const std::string start(line->buffer, line->cursor);
  // A Tab at the start of a line indents, as in rules that are pasted from a file.
  if (trim(start).empty()) return el_insertstr(editor, "    ") != 0;
  const proto::Completions found = completer(start);
  if (found.choices().empty() || found.replaces() > start.size()) return false;
  const int typed =
      count_code_points(std::string_view(start).substr(start.size() - found.replaces()));
  const std::string completion =
      found.choices_size() == 1 ? found.choices(0) + " " : common_prefix_of(found.choices());
  if (count_code_points(completion) <= typed && found.choices_size() > 1) {
    list_in_columns(found.choices());
    return true;
  }
  el_deletestr(editor, typed);
  el_insertstr(editor, completion.c_str());
  return false;
}

unsigned char on_tab(EditLine* editor, int /*key*/) {
  void* completer = nullptr;
  el_get(editor, EL_CLIENTDATA, &completer);
  try {
    return complete(editor, *static_cast<const Completer*>(completer)) ? CC_REDISPLAY : CC_REFRESH;
  } catch (const std::exception&) {
    return CC_ERROR;  // No exception may pass through libedit. The next request reports it.
  }
}

}  // namespace

void read_lines(const Completer& completer,
                const std::function<bool(const std::string&)>& handle_line) {
  constexpr int lines_kept = 1000;
  // Sentences are always UTF-8, and in another locale libedit would drop non-ASCII characters.
  for (const char* locale : {"", "C.UTF-8"}) {
    const bool is_set = std::setlocale(LC_CTYPE, locale) != nullptr;         // NOLINT(*-mt-unsafe)
    if (is_set && nl_langinfo(CODESET) == std::string_view("UTF-8")) break;  // NOLINT(*-mt-unsafe)
  }
  const Path history_file = find_history_file();
  const std::shared_ptr<History> lines(history_init(), history_end);
  HistEvent event;
  history(lines.get(), &event, H_SETSIZE, lines_kept);
  history(lines.get(), &event, H_SETUNIQUE, 1);
  history(lines.get(), &event, H_LOAD, history_file.c_str());
  const std::shared_ptr<EditLine> owner(el_init("throng", stdin, stdout, stderr), el_end);
  EditLine* editor = owner.get();
  el_set(editor, EL_CLIENTDATA, &completer);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_PROMPT, prompt_for);
  el_set(editor, EL_HIST, history, lines.get());
  el_set(editor, EL_ADDFN, "complete", "Complete a word or a name", on_tab);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "\033[3~", "ed-delete-next-char", nullptr);
  el_source(editor, nullptr);
  while (true) {
    int count = 0;
    const char* typed = el_gets(editor, &count);
    if (typed == nullptr || count <= 0) break;
    std::string line = typed;
    if (line.ends_with('\n')) line.pop_back();
    if (!trim(line).empty()) {
      history(lines.get(), &event, H_ENTER, line.c_str());
      history(lines.get(), &event, H_SAVE, history_file.c_str());
    }
    if (!handle_line(line)) return;
  }
  std::cout << '\n';
}

}  // namespace throng::clients
// NOLINTEND(*-vararg)
