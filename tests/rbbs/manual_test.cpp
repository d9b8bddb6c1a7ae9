// Every sentence that the manual and `help` show must be understood.

#include <regex>

#include "base/text.h"
#include "rbbs/answers/help.h"
#include "rbbs/engine/rules/rule_set.h"
#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::rbbs {
namespace {

void expect_understood(const std::string& sentence, const std::string& source) {
  EXPECT_EQ(tests::refusal_of([&] { parse_sentence(sentence); }), "(it was not refused)")
      << source << ": " << sentence;
}

std::vector<std::string> code_in(const std::string& text) {
  static const std::regex span("`([^`]+)`");
  std::vector<std::string> all;
  for (auto match = std::sregex_iterator(text.begin(), text.end(), span);
       match != std::sregex_iterator(); ++match) {
    all.push_back((*match)[1]);
  }
  return all;
}

/// A sentence is a `rules` block, a line at a prompt, anything in a table's column of sentences,
/// conditions or subjects, and any other code that begins as only a sentence does.
class Page {
 public:
  explicit Page(const Path& path) : name_(path.filename().string()) {
    const std::string text = read_file(path);
    for (const std::string_view line : split(text, '\n')) {
      read(std::string(line));
    }
  }

  int sentences = 0;

 private:
  void check(const std::string& sentence) {
    ++sentences;
    expect_understood(sentence, name_);
  }

  void read(const std::string& line) {
    if (line.starts_with("```")) {
      if (fence_ == "```rules") check_rules();
      fence_ = fence_.empty() ? line : "";
    } else if (fence_ == "```rules") {
      rules_ += line + "\n";
    } else if (!fence_.empty()) {
      if (line.starts_with("> ")) check(line.substr(2));
    } else {
      read_prose(line);
    }
  }

  void read_prose(const std::string& line) {
    static const std::regex beginning(
        R"(^((group|crowd|person) \w+:? |(create|where is|why|how many|if|when|start event|place a) ).*\w)",
        std::regex::icase);
    if (!line.starts_with('|')) column_ = "";
    if (line.starts_with("| Sentence |") || line.starts_with("| Condition |") ||
        line.starts_with("| Words |"))
      column_ = line.substr(2, line.find(' ', 2) - 2);
    const std::size_t rest = column_.empty() ? 0 : line.find('|', 1);
    for (const std::string& code : code_in(line.substr(0, rest))) {
      check(column_ == "Condition" ? "if " + code + ", then it sits"
            : column_ == "Words"   ? "if " + code + " is here, it sits"
                                   : code);
    }
    for (const std::string& code : code_in(line.substr(rest))) {
      if (std::regex_search(code, beginning)) check(code);
    }
  }

  void check_rules() {
    proto::RunSpec run;
    *run.mutable_stock_rules() = stock_rules();
    run.add_rule_files()->set_path(name_);
    run.mutable_rule_files(0)->set_text(std::exchange(rules_, ""));
    Vocabulary vocabulary;
    EXPECT_EQ(
        tests::refusal_of([&] { const RuleSet rule_set(RuleLibrary(run), vocabulary, nullptr); }),
        "(it was not refused)");
    ++sentences;
  }

  std::string name_;
  std::string fence_;
  std::string rules_;
  /// The heading of the first column, in a table of sentences or their parts.
  std::string column_;
};

TEST(Manual, EverySentenceIsUnderstood) {
  int sentences = Page(tests::source_directory() / "README.md").sentences;
  for (const auto& entry :
       std::filesystem::directory_iterator(tests::source_directory() / "docs")) {
    if (entry.path().extension() == ".md") sentences += Page(entry.path()).sentences;
  }
  EXPECT_GT(sentences, 120);
}

TEST(Manual, SoIsEveryExampleOfHelp) {
  std::vector<std::string> topics = help_topics();
  topics.emplace_back();
  for (const std::string& topic : topics) {
    const std::string page = help_on(topic);
    for (const std::string_view line : split(page, '\n')) {
      expect_understood(std::string(line.substr(0, line.find("  "))), "help " + topic);
    }
  }
  EXPECT_THAT(help_on("obstacle"), testing::HasSubstr("remove obstacle van"));
  EXPECT_REFUSED(help_on("qestions"), "did you mean \"questions\"?");
}

}  // namespace
}  // namespace throng::rbbs
