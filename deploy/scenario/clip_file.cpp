#include "deploy/scenario/clip_file.h"

#include "agentlib/core/pose.h"
#include "base/text.h"
#include "base/toml/table.h"

namespace throng::deploy {
namespace {

using agentlib::Clip;

void read_value(const TomlValue& value, bool is_step, proto::ClipSpec::Key& key) {
  constexpr double max_step_metres = 10;
  constexpr double full_turn = 360;
  const std::vector<TomlValue> numbers = value.tables();
  if (numbers.empty() || numbers.size() > (is_step ? 2U : 3U))
    value.fail(is_step ? "must be [forwards, left] in metres"
                       : "must be [pitch, yaw, roll] in degrees");
  const double limit = is_step ? max_step_metres : full_turn;
  const auto axis = [&](std::size_t index) {
    return index < numbers.size() ? static_cast<float>(numbers[index].number(-limit, limit)) : 0;
  };
  key.set_x(axis(0));
  key.set_y(axis(1));
  key.set_z(axis(2));
}

}  // namespace

proto::ClipSpec read_clip(const Path& path) {
  constexpr double max_seconds = 3600;
  const toml::table document = parse_toml(read_file(path), path);
  const TomlTable root({document, "the clip"}, {"loop", "key"});
  proto::ClipSpec clip;
  if (const auto loop = root.find("loop")) clip.set_loops(loop->flag());

  std::vector<std::string_view> known{"seconds"};
  known.insert(known.end(), Clip::channels.begin(), Clip::channels.end());
  float previous = -1;
  for (const TomlValue& entry : root.all("key")) {
    const TomlTable table(entry, known);
    const auto seconds = static_cast<float>(table.require("seconds").number(0, max_seconds));
    if (seconds <= std::exchange(previous, seconds))
      table.require("seconds").fail("must be later than the key before");
    for (std::uint32_t channel = 0; channel < Clip::channels.size(); ++channel) {
      const auto value = table.find(Clip::channels.at(channel));
      if (!value) continue;
      proto::ClipSpec::Key& key = *clip.add_keys();
      key.set_channel(channel);
      key.set_seconds(seconds);
      read_value(*value, channel == Clip::step_channel, key);
    }
  }
  if (clip.keys().empty())
    throw InputError("{}: the clip has no [[key]] that moves anything", path.string());
  return clip;
}

bool is_clip_file(const Path& path) {
  if (fold(path.extension().string()) != ".toml") return false;
  const toml::table document = parse_toml(read_file(path), path);
  return std::any_of(document.begin(), document.end(),
                     [](const auto& entry) { return fold(entry.first.str()) == "key"; });
}

}  // namespace throng::deploy
