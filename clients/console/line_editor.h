#pragma once

#include <functional>
#include <optional>

#include "base/files.h"
#include "proto/rbbs.pb.h"

struct editline;
struct history;

namespace throng::clients {

/// Reads lines from the terminal, with editing, the user's history, and completion by Tab.
class LineEditor {
 public:
  /// The completer receives the text before the cursor.
  using Completer = std::function<proto::Completions(const std::string&)>;

  explicit LineEditor(Completer complete);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Returns nullopt at the end of input.
  std::optional<std::string> read();

 private:
  static unsigned char on_tab(editline* editor, int key);
  /// Returns whether the line must be redrawn.
  bool complete();

  Completer complete_;
  /// The path is empty if the user has no directory for the history.
  Path history_file_;
  struct history* history_ = nullptr;
  editline* editor_ = nullptr;
};

}  // namespace throng::clients
