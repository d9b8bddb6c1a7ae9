#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/files.h"
#include "proto/rbbs.pb.h"

struct editline;
struct history;

namespace throng::clients {

/// Reads lines from the terminal, with editing, the user's history, and completion by Tab.
class LineEditor {
 public:
  /// It is given what lies before the cursor.
  using Completer = std::function<proto::Completions(const std::string&)>;

  explicit LineEditor(Completer complete);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Nothing at the end of input.
  std::optional<std::string> read();

 private:
  static unsigned char on_tab(editline* editor, int key);
  /// Returns whether the line has to be drawn again.
  bool complete();

  Completer complete_;
  /// Empty if the user has nowhere to keep it.
  Path history_file_;
  struct history* history_ = nullptr;
  editline* editor_ = nullptr;
};

}  // namespace throng::clients
