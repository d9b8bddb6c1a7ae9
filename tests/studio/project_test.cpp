#include "viewer/studio/files/project.h"

#include "base/text.h"
#include "tests/support/expect.h"
#include "tests/support/test_world.h"
#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/text/highlighting.h"
#include "viewer/studio/files/text/script_help.h"
#include "viewer/studio/files/tools/blueprint_diagram.h"
#include "viewer/studio/files/tools/workshop_operations.h"

namespace throng::studio {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ProjectTest : public testing::Test {
 protected:
  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((scratch.path() / path).parent_path());
    write_file_atomically(scratch.path() / path, text);
  }
  std::string read(const std::string& path) {
    project.folder.save();
    return read_file(scratch.path() / path);
  }
  const Item& item(ItemType sort, std::string_view name) {
    project.folder.end_step();
    project.folder.save();
    project.folder.reload();
    project.refresh();
    const Item* found = project.catalogue().find(sort, name);
    if (found == nullptr) throw Failure("there is no {}", name);
    return *found;
  }

  ScratchDirectory scratch;
  Project project{scratch.path()};
};

TEST_F(ProjectTest, WhatIsNewOrClonedHasNoFault) {
  for (const std::string_view name : item_type_names) {
    const ItemType sort = *item_type_named(name);
    project.create(sort, "new one");
    if (sort != ItemType::rules && form_named(name).find("script") != nullptr)
      project.add_to_script(item(sort, "new_one"), "a script");
    project.clone(item(sort, "new_one"), "other");
    const Item& clone = item(sort, "other");
    EXPECT_EQ(project.validator().error_of(clone).value_or(FileError()).message, "");
  }
  EXPECT_REFUSED(project.create(ItemType::object, "Bench"), "taken");
  EXPECT_REFUSED(project.create(ItemType::object, "../out"), "a name has");
}

TEST_F(ProjectTest, ANameIsFollowedThroughFormsScriptsAndSentences) {
  write("objects/pump.toml", "description = 'A pump.'\n");
  write("minds/drink.behaviour.toml", "script = 'drink.lua'\n");
  write("minds/drink.lua", "function run(self) self:use('pump') self:say('pump') end\n");
  write("a.toml",
        "# pump\nobject = [{kind = 'Pump', name = 'pump'}]\n"
        "order = [{at = 1, say = 'place a pump at 1, 2'}]\n");
  project.rename(item(ItemType::object, "pump"), "old well");
  EXPECT_EQ(read("a.toml"),
            "# pump\nobject = [{kind = 'old_well', name = 'pump'}]\n"
            "order = [{at = 1, say = 'place a old well at 1, 2'}]\n");
  EXPECT_EQ(read("minds/drink.lua"),
            "function run(self) self:use('old_well') self:say('pump') end\n");
  EXPECT_FALSE(std::filesystem::exists(scratch.path() / "objects/pump.toml"));
  project.folder.undo();
  EXPECT_EQ(read("objects/pump.toml"), "description = 'A pump.'\n");
}

TEST_F(ProjectTest, APlaceThatIsOnlyCalledLikeABuildingKeepsItsName) {
  const std::string crowd = "crowd = [{goal = 'mill'}]\n";
  write("objects/mill.toml", "building = {size = [4, 4]}\n");
  write("a.toml", crowd);
  write("b.toml", crowd + "object = [{kind = 'mill'}]\n");
  project.rename(item(ItemType::object, "mill"), "barn");
  EXPECT_EQ(read("a.toml"), crowd);
  EXPECT_EQ(read("b.toml"), "crowd = [{goal = 'barn'}]\nobject = [{kind = 'barn'}]\n");
}

TEST_F(ProjectTest, SavingKeepsAFilesPermissions) {
  constexpr auto mine = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  write("a.rules", "# First.\n");
  std::filesystem::permissions(scratch.path() / "a.rules", mine);
  project.rewrite(item(ItemType::rules, "a"), "a.rules", "# Second.\n");
  EXPECT_EQ(read("a.rules"), "# Second.\n");
  EXPECT_EQ(std::filesystem::status(scratch.path() / "a.rules").permissions(), mine);
}

TEST_F(ProjectTest, AStockItemIsCopiedByItsFirstChange) {
  project.edit(item(ItemType::object, "farm"), "x",
               [](TomlDocument& any) { any.set({"also"}, "['barn']"); });
  EXPECT_EQ(item(ItemType::object, "farm").script, "objects/farm.lua");
  EXPECT_THAT(read("objects/farm.lua"), HasSubstr("function run"));
  project.folder.undo();
  EXPECT_TRUE(item(ItemType::object, "farm").is_stock());
}

TEST_F(ProjectTest, AChangeFromOutsideIsNeverWrittenOver) {
  write("a.rules", "# First.\n");
  project.rewrite(item(ItemType::rules, "a"), "a.rules", "# Mine.\n");
  write("a.rules", "# Theirs.\n");
  EXPECT_EQ(read("a.rules"), "# Theirs.\n");
  EXPECT_EQ(read("a.rules.mine"), "# Mine.\n");
  project.folder.undo();
  EXPECT_EQ(read("a.rules"), "# Theirs.\n");
  EXPECT_THAT(project.folder.take_notices(),
              ElementsAre(HasSubstr("a.rules.mine"), HasSubstr("passed over")));
}

TEST_F(ProjectTest, AFaultHasItsFileAndLine) {
  write("rules/a.rules", "# Fine.\n\nIf blah then.\n");
  const Item& rules = item(ItemType::rules, "a");
  const FileError problem = project.validator().error_of(rules).value_or(FileError());
  EXPECT_EQ(std::pair(problem.file, problem.line), std::pair(rules.path, std::size_t{3}));
}

TEST_F(ProjectTest, EachStockLookAndPlanIsSound) {
  project.create(ItemType::object, "thing");
  for (const std::string& name : project.catalogue().names_of(ItemType::object)) {
    const Item& thing = item(ItemType::object, "thing");
    const Item& other = *project.catalogue().find(ItemType::object, name);
    project.edit(thing, "x", [&](TomlDocument& any) {
      copy_parts(any, other, *project.validator().kind_of(other));
    });
    const Item& dressed = item(ItemType::object, "thing");
    ASSERT_EQ(project.validator().error_of(dressed).value_or(FileError()).message, "") << name;
    add_plan(dressed, *project.validator().kind_of(dressed), UseMode::passed_through, project);
  }
}

TEST_F(ProjectTest, TheDiagramLeadsFromGeneratorsToActions) {
  const Item& commuter = item(ItemType::blueprint, "commuter");
  const mind::Blueprint& blueprint = *project.validator().blueprint_of(commuter);
  const std::string dot = BlueprintDiagram(blueprint, project.catalogue()).as_dot();
  for (const char* arrow :
       {R"("generators/alarm" -> "processes/fright")", R"("processes/fright" -> "demons/fear")",
        R"("demons/fear" -> "behaviours/flee")", R"("behaviours/avoid" -> "actions/move")"}) {
    EXPECT_THAT(dot, HasSubstr(arrow));
  }
  EXPECT_THAT(process_weights(blueprint), testing::Contains(testing::Pair("irritability", 2)));
}

TEST(StudioForms, HaveEveryKeyOfTheStockAndTheExamples) {
  const Project examples(tests::source_directory() / "examples");
  ASSERT_GT(examples.catalogue().items().size(), 70U);
  for (const Item& item : examples.catalogue().items()) {
    if (item.type == ItemType::rules) continue;
    for_each_value(item.root(), form_named(name_of(item.type)), {},
                   [&](const FormKey* key, const TomlNode& node, const TomlPath&) {
                     EXPECT_NE(key, nullptr) << item.path << ": " << node.key;
                   });
  }
}

TEST_F(ProjectTest, EveryMethodThatAStockScriptCallsHasHelp) {
  for (const Item& any : project.catalogue().items()) {
    const std::string* script = project.catalogue().text_of(any.script);
    for (const std::string_view line :
         split(script != nullptr ? std::string_view(*script) : "", '\n')) {
      for (const Token& token : tokens_in(line, Language::lua)) {
        if (token.kind != Token::Kind::call || token.span.begin == 0 ||
            line[token.span.begin - 1] != ':')
          continue;
        EXPECT_TRUE(std::ranges::any_of(
            script_help(is_mind_part(any.type)),
            [&](const ScriptHelp& help) { return help.explains(token.span.of(line)); }))
            << line;
      }
    }
  }
}

}  // namespace
}  // namespace throng::studio
