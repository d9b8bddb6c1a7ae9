#include "clients/console/console.h"

#include <unistd.h>

#include <iostream>

#include "base/text.h"
#include "clients/console/line_editor.h"
#include "clients/json_output.h"
#include "proto/transport/connection.h"
#include "proto/transport/discovery.h"
#include "rbbs/language/rule_file.h"

namespace throng::clients {
namespace {

class Console {
 public:
  explicit Console(const ConsoleOptions& options)
      : prints_json_(options.json),
        connection_(loop_, proto::find_address(options.connect, options.key),
                    std::chrono::seconds(5), proto::Connection::OnLoss::reconnect) {
    connection_.ask_and_wait<proto::ClockStatus>(proto::AwaitStart());
  }

  bool has_run_ended() const { return has_run_ended_; }

  /// Returns whether the sentence was accepted. `source` is the prefix for an error message.
  bool send_sentence(std::string_view text, const std::string& source) {
    try {
      const proto::Answer answer = fetch_answer(text);
      has_run_ended_ = answer.clock().ended();
      std::cout << (prints_json_ ? to_json(answer).dump() : printable(answer.text())) << '\n'
                << std::flush;
      return true;
    } catch (const InputError& error) {
      std::cerr << source << printable(error.what()) << '\n';
      if (prints_json_) {
        const Tick tick = connection_.ask_and_wait<proto::ClockStatus>(proto::GetClock()).tick();
        std::cout << Json{{"ok", false}, {"tick", tick}, {"error", error.what()}}.dump() << '\n'
                  << std::flush;
      }
      return false;
    }
  }

  proto::Completions complete(const std::string& start) {
    proto::Complete request;
    request.set_start(to_valid_utf8(start));
    return connection_.ask_and_wait<proto::Completions>(request);
  }

 private:
  proto::Answer fetch_answer(std::string_view text) {
    if (valid_utf8_length(text) < text.size()) throw InputError("the sentence is not UTF-8 text");
    proto::Sentence sentence;
    sentence.set_text(std::string(text));
    sentence.set_under(outline_.parent_at(rbbs::indent_of(text)));
    auto answer = connection_.ask_and_wait<proto::Answer>(sentence);
    if (!answer.rule().empty()) outline_.open(rbbs::indent_of(text), answer.rule());
    if (answer.wanted_file().empty()) return answer;
    // The path comes from the user's sentence, so that a cluster cannot request other files.
    const rbbs::Sentence said = rbbs::parse_sentence(sentence);
    if (said.verb != rbbs::Sentence::Verb::load_rules)
      throw InputError("the cluster asked for a file, but the sentence loads none");
    return connection_.ask_and_wait<proto::Answer>(rbbs::read_rule_file(said.name));
  }

  bool prints_json_;
  bool has_run_ended_ = false;
  rbbs::RuleOutline outline_;
  proto::EventLoop loop_;
  proto::Connection connection_;
};

bool is_blank_or_comment(std::string_view line) {
  return trim(rbbs::without_comment(line)).empty();
}

int run_interactive(Console& console) {
  std::cout << "Say `help` for the sentences. Tab completes. Ctrl-D leaves, and the run goes on.\n"
            << std::flush;
  read_lines(std::bind_front(&Console::complete, &console), [&](const std::string& line) {
    if (fold(line) == "quit" || fold(line) == "exit") return false;
    if (!is_blank_or_comment(line)) console.send_sentence(line, "");
    return !console.has_run_ended();
  });
  return 0;
}

/// Answers each line as it arrives, so that a program can interact through pipes.
int run_script(Console& console) {
  constexpr std::string_view source = "standard input";
  int number = 0;
  for (std::string bytes; std::getline(std::cin, bytes);) {
    if (bytes.ends_with('\r')) bytes.pop_back();
    const std::string text = decode_text(bytes, source, number + 1);
    for (const std::string_view line : split(text, '\n')) {
      const std::string location = fmt::format("throng: {}:{}: ", source, ++number);
      if (!is_blank_or_comment(line) && !console.send_sentence(line, location))
        return exit_bad_input;
    }
  }
  return 0;
}

}  // namespace

int run_console(const ConsoleOptions& options) {
  if (!options.connect.empty()) proto::is_running_in(options.connect);
  Console console(options);
  if (options.sentences.empty())
    return isatty(STDIN_FILENO) != 0 ? run_interactive(console) : run_script(console);
  for (const std::string& sentence : options.sentences) {
    if (!console.send_sentence(sentence, "throng: ")) return exit_bad_input;
  }
  return 0;
}

}  // namespace throng::clients
